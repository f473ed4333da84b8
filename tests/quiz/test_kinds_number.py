"""Expected values are worked by hand from the rows below."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.quiz.precision import agrees

# Means: day 22, eve 46/3, night 29; of everyone, 21.25.
DATA = """
```data factory
shift, units, met
day, 18, 0
day, 21, 1
day, 27, 1
eve, 14, 0
eve, 15, 0
eve, 17, 1
night, 27, 1
night, 31, 1
```
```let
m = fit("units ~ shift", factory)
base = intercept(m)
```
"""
EVE = 'answer: predict(m, shift="eve")'
NIGHT = 'answer: coef(m, "shift[night]")'


@pytest.fixture
def ask(pose):
    return lambda *blocks: pose(DATA, *blocks)


def test_every_spelling_of_a_right_number_is_correct(ask):
    walk = ask('answer: coef(m, "shift[night]") - 3')
    for reply in ("4", "4.00", "+4", "26 - 22", "(4+6+2)/3", "4 points", "4,0", "0.4e1", "b1 = 4", "4.004"):
        assert walk.submit(reply).lead == "Correct.", reply


@pytest.mark.parametrize(
    ("answer", "reply"),
    [("-4", "−4"), ("1/2", ".5"), ("3.5", "3,5"), ("1000", "1e3"), ("46/3", "46/3"), ("46/3", "15.33")],
)
def test_the_spellings_of_other_numbers_are_read(ask, answer, reply):
    assert ask(f"answer: {answer}").submit(reply).lead == "Correct."


@pytest.mark.parametrize("reply", ["1,234", "fifteen-ish", "15 16", "1/0"])
def test_an_unreadable_reply_costs_nothing(ask, store, reply):
    assert ask(EVE).submit(reply).lead == "Not marked."
    assert not store.attempts()


def test_both_roundings_of_a_tie_pass_and_no_other(ask):
    walk = ask("answer: 19.325")
    leads = [walk.submit(reply).lead for reply in ("19.31", "19.32", "19.33", "19.34")]
    assert leads == ["Not yet.", "Correct.", "Correct.", "Not yet."]


@settings(derandomize=True, max_examples=300)
@given(st.floats(-1e9, 1e9), st.integers(0, 6))
def test_any_key_rounded_as_asked_agrees_and_one_far_from_it_does_not(key, decimals):
    assert agrees(round(key, decimals), key, decimals)
    assert not agrees(round(key, 0) + 2, key, decimals)


def test_a_coarse_reply_is_not_marked_unless_it_is_one_digit(ask, store):
    walk = ask(EVE)
    assert "2 decimals" in str(walk.submit("15.3").message)
    assert walk.submit("15").lead == "Not marked."
    assert not store.attempts()
    assert walk.submit("15.30").lead == "Not yet."
    assert ask("answer: 0.497\ndecimals: 3").submit("0.5").lead == "Not yet."


def test_working_from_the_rounded_numbers_on_screen_is_correct(ask):
    # The table shows -6.67, and 3 × -6.67 is not quite -20.
    walk = ask('given: coefficients(m)\nanswer: 3 * coef(m, "shift[eve]")')
    assert [walk.submit(reply).lead for reply in ("-20.01", "-20", "-20.03")] == [
        *["Correct."] * 2,
        "Not yet.",
    ]


@pytest.mark.parametrize("reply", ["21.25", "170/8", "21.3", "21.2"])
def test_a_known_mistake_is_named_even_to_fewer_decimals(ask, store, reply):
    said = ask("answer: base").submit(reply)
    assert store.attempts()[-1].mistake == "intercept-is-overall-mean"
    assert "22" not in str(said.message)


def test_a_reply_that_is_coarse_for_the_key_is_not_taken_for_a_coarse_mistake(ask):
    walk = ask("answer: 15.33\nmistakes:\n  - value: 15.28\n    say: No.")
    assert walk.submit("15.3").lead == "Not marked."
    assert str(walk.submit("15.28").message) == "No."


def test_a_proportion_may_be_given_as_a_percentage(ask, store):
    walk = ask('answer: coef(fit("met ~ shift", factory), "shift[eve]")')
    assert walk.submit("-33.3%").lead == "Correct."
    assert walk.submit("-33.3").lead == "Not yet."
    walk.submit("33%")
    assert store.attempts()[-1].mistake == "sign-reversed"


def test_a_gap_in_logs_is_not_a_percentage(ask, store):
    # The logs' means differ by 0.2880, which is 33.38%.
    gap = 'coef(fit("log(units) ~ shift", factory), "shift[night]")'
    assert ask(f"answer: {gap}").submit("28.8%").lead == "Not yet."
    walk = ask(f"answer: percent({gap})\ndecimals: 1")
    assert walk.submit("33.4%").lead == "Correct."
    walk.submit("28.8%")
    assert store.attempts()[-1].mistake == "log-points-as-percent"


def test_not_identified_is_right_only_where_the_data_cannot_say(ask, store):
    trapped = ask('answer: intercept(recode(m, shift="OneHot"))\nunidentified: allowed')
    assert trapped.submit("29").lead == "Not yet."
    assert store.attempts()[-1].mistake == "number-for-unidentified"
    assert trapped.submit("not identified").lead == "Correct."
    decided = ask("answer: base\nunidentified: allowed")
    assert decided.view().prompt.instruction == trapped.view().prompt.instruction
    assert decided.submit("not identified").lead == "Not yet."


@pytest.mark.parametrize(
    ("earlier", "slip", "later", "reply"),
    [
        ("base", "25", "2 * base + 1", "51"),
        ("intercept(m)", "25", 'intercept(m) + coef(m, "shift[night]")', "32"),
        ("base", "25", 'predict(m, shift="night")', "32"),
        ("base", "25", 'coef(m, "shift[night]")', "4"),
        ('predict(m, shift="night")', "30.5", 'coef(m, "shift[night]")', "8.5"),
        ('mean(m, shift="day")', "20", 'coef(m, "shift[eve]")', "-4.67"),
        ('coef(m, "shift[night]")', "5", 'coef(rebase(m, shift="night"), "shift[day]")', "-5"),
        ('predict(m, shift="day")', "20", "residual(m, 3)", "7"),
        ("sse(m)", "50", "100 - sse(m)", "50"),
    ],
)
def test_the_right_method_on_an_earlier_wrong_number_is_recognised(ask, store, earlier, slip, later, reply):
    walk = ask(f"answer: {earlier}", f"after: q1\nanswer: {later}")
    walk.submit(slip)
    walk.skip()
    said = walk.submit(reply)
    assert said.lead == "Not yet."
    assert f"Your method is right: it follows from your earlier {slip}," in str(said.message)
    assert store.attempts()[-1].mistake == "carried-error"


def test_an_error_is_carried_only_by_a_reply_that_follows_from_it(ask, store):
    walk = ask("answer: base", f"after: q1\n{NIGHT}", NIGHT)
    walk.submit("25")
    walk.skip()
    walk.submit("4.5")
    assert walk.submit("7").lead == "Correct."
    walk.submit("")
    walk.submit("4")
    assert "carried-error" not in [attempt.mistake for attempt in store.attempts()]


def test_a_carried_error_says_what_the_earlier_number_was_and_gives_neither_key(ask):
    walk = ask("answer: base", f"after: q1\n{NIGHT}")
    walk.submit("21.25")
    walk.skip()
    message = str(walk.submit("7.75").message)
    assert "your earlier 21.25, which was the" in message and "mean" in message
    assert "22" not in message and "7" not in message


def test_an_error_is_not_carried_across_a_restart(ask, store):
    blocks = "answer: base", f"after: q1\n{NIGHT}"
    ask(*blocks).submit("25")
    walk = ask(*blocks)
    walk.skip()
    walk.submit("4")
    assert store.attempts()[-1].mistake != "carried-error"


def test_an_error_is_carried_from_a_table(ask, store):
    walk = ask("fill: cells(m)", f"after: q1\n{NIGHT}")
    walk.submit("25 15.33 29")
    walk.skip()
    walk.submit("4")
    assert store.attempts()[-1].mistake == "carried-error"


def test_a_mistake_that_is_unknown_or_impossible_is_a_fault(ask):
    (unknown,) = ask(f"{NIGHT}\ntargets: sign-reverse").exercise.problem.faults()
    assert unknown.remedy == 'Did you mean "sign-reversed"?'
    (impossible,) = ask(f"{NIGHT}\ntargets: fwl-standard-error").exercise.problem.faults()
    assert "gives no value" in impossible.message


def test_an_error_that_has_been_put_right_is_not_carried(ask, store):
    walk = ask("answer: base", f"after: q1\n{NIGHT}")
    walk.submit("25")
    assert walk.submit("22").lead == "Correct."
    walk.submit("")
    assert "earlier" not in str(walk.submit("4").message)
    assert store.attempts()[-1].verdict == "wrong"


def test_a_fit_that_is_written_out_twice_has_no_old_coefficients(ask):
    model = 'fit("units ~ shift", factory)'
    walk = ask(f'given: coefficients({model})\nanswer: predict({model}, shift="night")')
    hints = " ".join(str(walk.hint().message) for _ in range(3))
    assert "the intercept" in hints and "old" not in hints
