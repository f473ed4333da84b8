"""Corners of marking. Expected values are worked by hand from the rows below."""

import pytest

# Means of units: day 22, night 29; of everyone, 24.8. Of met: day 2/3, night 1/2.
DATA = """
```data factory
shift, units, met
day, 18, 0
day, 21, 1
day, 27, 1
night, 27, 0
night, 31, 1
```
```let
m = fit("units ~ shift", factory)
rate = fit("met ~ shift", factory)
logs = fit("log(units) ~ shift", factory)
trap = recode(m, shift="OneHot")
```
"""
BASE, NIGHT = "answer: intercept(m)", 'answer: predict(m, shift="night")'


@pytest.fixture
def ask(pose):
    return lambda *blocks: pose(DATA, *blocks)


def mistakes(store):
    return [attempt.mistake for attempt in store.attempts()]


def test_hints_are_numbered_and_a_visit_to_the_lab_counts_as_one_but_uses_none_up(ask, store):
    walk = ask("answer: 4\nhints:\n  - First.\n  - Second.")
    walk.lab()
    said = [walk.submit("hint") for _ in range(3)]
    assert [(one.lead, str(one.message)) for one in said] == [
        ("Hint 1 of 2.", "First."),
        ("Hint 2 of 2.", "Second."),
        ("Hint 1 of 2.", "First."),
    ]
    walk.submit("4")
    assert store.attempts()[0].hints == 4


def test_an_overlong_formula_is_not_marked(ask, store):
    said = ask("goal: same_fit(reply, m)\nstart: rate\nexample: m").submit("met ~ shift" + " " * 1000 + "+ 1")
    assert said.lead == "Not marked." and "too long" in str(said.message) and not store.attempts()


@pytest.mark.parametrize(
    ("named", "value", "filed"),
    [
        ("\n    name: wrong-centre", "24.8", "wrong-centre"),
        ("", "24.8", "intercept-is-overall-mean"),
        ("", "3", None),
    ],
)
def test_an_authors_mistake_is_filed_under_its_name_or_else_the_rules(ask, store, named, value, filed):
    said = ask(f"{BASE}\nmistakes:\n  - value: {value}\n    say: Not that.{named}").submit(value)
    assert str(said.message) == "Not that." and mistakes(store) == [filed]


@pytest.mark.parametrize(("wrong", "collides"), [("1.004", True), ("1.0049", True), ("1.006", False)])
def test_a_mistake_that_would_pass_once_rounded_collides_with_the_key(ask, wrong, collides):
    problem = ask(f"answer: 0.996\nmistakes:\n  - value: {wrong}\n    say: No.").exercise.problem
    assert problem.collisions == (problem.must_tell if collides else set())
    assert all(name.startswith("the mistake on line") for name in problem.must_tell)


def test_a_mistake_that_would_pass_typed_in_full_collides_with_the_key(ask):
    assert ask("answer: 1.003\nmistakes:\n  - value: 1.007\n    say: No.").exercise.problem.collisions


def test_a_percentage_stands_for_a_share_with_two_more_decimals(ask):
    walk = ask("answer: intercept(rate)\ndecimals: 3")
    assert [walk.submit(reply).lead for reply in ("67%", "70%", "66.7%")] == [
        "Not marked.",
        "Not yet.",
        "Correct.",
    ]


def test_a_percentage_never_stands_for_a_gap_in_logs(ask):
    # (log 27 + log 31) / 2 - (log 18 + log 21 + log 27) / 3 is 0.288.
    for key in ('coef(logs, "shift[night]")', 'coef(logs, "shift[night]") + count(m) - 5'):
        walk = ask(f"answer: {key}")
        assert [walk.submit(reply).lead for reply in ("29%", "0.29")] == ["Not yet.", "Correct."]


def test_a_carried_error_is_traced_to_the_latest_miss(ask, store):
    walk = ask(BASE, f"{NIGHT}\nafter: q1")
    for reply in ("100", "100.0", "skip"):
        walk.submit(reply)
    assert "your earlier 100.0," in str(walk.submit("107").message)
    assert mistakes(store)[-1] == "carried-error"


def test_no_method_is_right_that_gives_a_number_for_what_is_not_identified(ask, store):
    allowed = "unidentified: allowed"
    walk = ask(f"answer: intercept(trap)\n{allowed}", f"answer: 2 * intercept(trap)\nafter: q1\n{allowed}")
    for reply in ("100", "skip", "200"):
        walk.submit(reply)
    assert mistakes(store)[-1] != "carried-error"


@pytest.mark.parametrize(
    ("first", "second", "is_fair"),
    [("True", "False", True), ("True", "True", False), ("mean(m) > 0", "mean(m) > 1", False)],
)
def test_a_choice_is_fair_only_if_just_one_is_right(ask, first, second, is_fair):
    walk = ask(f"choices:\n  - text: One\n    when: {first}\n  - text: Two\n    when: {second}")
    assert bool(walk.exercise.problem.collisions) != is_fair


@pytest.mark.parametrize("kind", ["", "select: several\n"])
def test_choices_that_read_alike_are_unfair(ask, kind):
    walk = ask(f"{kind}choices:\n  - text: {{{{ intercept(m) }}}}\n    when: True\n  - text: 22")
    assert walk.exercise.problem.collisions


@pytest.mark.parametrize("kind", ["", "select: several\n"])
def test_the_prompt_and_the_remedy_name_the_last_letter(ask, kind):
    walk = ask(f"{kind}choices:\n  - text: One\n    when: True\n  - text: Two\n  - text: Three")
    assert "a to c" in walk.view().prompt.instruction and "a to c" in str(walk.submit("z").message)


def test_a_move_of_one_unit_of_the_last_decimal_can_be_seen(ask):
    assert not ask("direction: 22, 22.01").exercise.problem.collisions


def test_a_table_is_fair_if_one_of_its_cells_tells_the_target_from_the_key(ask):
    assert not ask("fill: coefficients(m)\ntargets: sign-reversed").exercise.problem.collisions
    assert ask("fill: coefficients(m)\ntargets: gap-at-zero").exercise.problem.collisions == {"gap-at-zero"}


def test_a_table_asks_for_its_next_row_or_for_all_that_is_left(ask):
    walk = ask("fill: design(m)")
    assert walk.view().prompt.instruction.startswith("2 numbers for day, or all 4,")
    assert walk.submit("1 0").prompt.instruction.startswith("2 numbers, to")


def test_a_cell_of_a_bare_matrix_is_named_by_its_row_and_column(ask):
    assert "shift[night], column 1 of X'X" in str(
        ask("fill: algebra(m)\nblanks: X'X").submit("5 2 9 2").message
    )


def test_a_wrong_cell_is_still_wrong_when_it_is_read_back(ask, store):
    walk = ask("fill: coefficients(m)\ndecimals: 4")
    walk.submit("22+0.001; 1/3")
    assert store.attempts()[0].reply == "22.001; 1/3"
    walk.submit("skip")
    walk.back()
    assert walk.view().prompt.instruction.startswith("a number for Intercept")


@pytest.mark.parametrize("reply", ["2(3 + 4)", "(3)(4)", "(3) 4"])
def test_a_missing_sign_beside_a_bracket_is_named(ask, reply):
    assert "A sign is missing" in str(ask(BASE).submit(reply).message)


def test_a_reply_just_past_half_a_unit_from_the_key_is_wrong(ask):
    walk = ask("answer: 10")
    leads = [walk.submit(reply).lead for reply in ("10.0051", "9.9949", "10.005", "9.995")]
    assert leads == ["Not yet.", "Not yet.", "Correct.", "Correct."]


def test_a_skip_leaves_the_first_try_unspent(ask, store):
    walk = ask(BASE)
    for reply in ("skip", "back", "22"):
        walk.submit(reply)
    assert [attempt.verdict for attempt in store.attempts()] == ["skipped", "correct"]


def test_a_table_answered_in_parts_is_stored_whole(ask, store):
    walk = ask("fill: design(m)")
    walk.submit("1 0")
    walk.submit("1 1")
    assert store.attempts()[0].reply == "1; 0; 1; 1"


def test_a_miscounted_row_is_told_its_count(ask):
    walk = ask("fill: design(m)")
    assert str(walk.submit("1").message).startswith("That is 1 number.")


def test_the_solution_of_a_table_works_out_the_first_cell_that_is_not_yet_right(ask):
    walk = ask("given: cells(m)\nfill: coefficients(m)")
    walk.submit("22")
    assert str(walk.submit("solution").detail[1]).startswith("For shift[night]")


@pytest.mark.parametrize(
    ("holding", "key", "lead"),
    [
        ("", "none", "None of them holds."),
        ("b", "b", "Only (b) holds:"),
        ("ac", "a c", "Only (a) and (c) hold:"),
    ],
)
def test_the_solution_of_several_choices_names_those_that_hold(ask, holding, key, lead):
    choices = "".join(f"\n  - text: Choice {one}\n    when: {one in holding}" for one in "abc")
    walk = ask(f"select: several\nchoices:{choices}")
    assert walk.exercise.problem.key == key
    assert str(walk.submit("solution").detail[0]) == lead


def test_a_prediction_is_revealed_to_the_decimals_that_the_question_states(ask):
    assert str(ask("sign: intercept(rate)\ndecimals: 1").submit("+").message) == "It is positive: +0.7."


def test_an_endless_number_is_not_marked(ask):
    assert "too long" in str(ask(BASE).submit("1" * 501).message)
