"""Choices, predictions, tables and goals. Expected values are worked by hand from the rows below."""

import inspect
import re
import textwrap

import pytest

from tutor.course.figure import Beside, Grid, Stack
from tutor.errors import TutorError
from tutor.quiz.kinds.table import KINDS

# Means: day 22, night 29; of everyone, 24.8.
DATA = """
```data factory
shift, site, units, age
day, a, 18, 30
day, b, 21, 41
day, b, 27, NA
night, a, 27, 28
night, b, 31, 50
```
```let
m = fit("units ~ shift", factory)
swapped = reverse(m, "shift")
```
"""
CHOICES = """choices:
  - text: The intercept
    when: intercept(m) == intercept(swapped)
    why: It belongs to the group coded 0.
    mistake: wrong-baseline
  - text: Residuals and their squares
    when: sse(m) == sse(swapped)
  - text: The sign
"""
SEVERAL = f"select: several\n{CHOICES}  - text: R²\n    when: r2(m) == r2(swapped)"
GOAL = """goal: intercept(reply) == mean(m) and same_fit(reply, m)
start: m
example: recode(m, shift="Weighted")
rejects: recode(m, shift="Sum")
"""


@pytest.fixture
def ask(pose):
    return lambda *blocks: pose(DATA, *blocks)


def cells_of(figure):
    if isinstance(figure, Stack | Beside):
        return [row for part in figure.figures for row in cells_of(part)]
    return [[str(cell) for cell in row] for row in figure.rows] if isinstance(figure, Grid) else []


def verdicts(store):
    return [attempt.verdict for attempt in store.attempts()]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kinds_documented_example_is_a_sound_question(kind, write_lesson, open_walk):
    example = re.search("```question.*?```", inspect.getdoc(kind), re.DOTALL)[0]
    earlier = "```question\nid: baseline-mean\nask: What is it?\nanswer: intercept(m)\n```\n"
    walk = open_walk(write_lesson(DATA + earlier + textwrap.dedent(example)))
    walk.skip()
    problem = walk.exercise.problem
    assert type(problem) is kind
    assert not [*problem.faults(), *problem.collisions & problem.must_tell]
    assert walk.submit(problem.key).lead == "Correct."


def test_a_choice_is_given_by_its_letter_or_its_text(ask):
    walk = ask(CHOICES)
    for reply in ("b", "B", "(b)", "residuals and their squares.", "b) Residuals and their squares"):
        assert walk.submit(reply).lead == "Correct.", reply
    assert [walk.submit(reply).lead for reply in ("d", "a b", "slope")] == ["Not marked."] * 3


def test_a_wrong_choice_says_why_and_files_its_mistake(ask, store):
    assert str(ask(CHOICES).submit("a").message) == "It belongs to the group coded 0."
    assert store.attempts()[0].mistake == "wrong-baseline"


@pytest.mark.parametrize("block", [CHOICES, SEVERAL + "\n", GOAL, "sign: intercept(m)\n"])
def test_targets_must_be_in_the_catalogue(ask, block):
    assert not [*ask(f"{block}targets: adjusted-means-causal, wrong-centre").exercise.problem.faults()]
    (fault,) = ask(f"{block}targets: wrong-center").exercise.problem.faults()
    assert fault.remedy == 'Did you mean "wrong-centre"?'


def test_a_choices_mistake_must_be_in_the_catalogue(ask):
    (fault,) = ask(CHOICES.replace("wrong-baseline", "wrong-base")).exercise.problem.faults()
    assert fault.remedy == 'Did you mean "wrong-baseline"?'


def test_several_choices_may_be_spelt_in_many_ways(ask):
    walk = ask(SEVERAL)
    for reply in (
        "b d",
        "b,d",
        "bd",
        "d and b",
        "B, D",
        "(b) & (d)",
        "b d d",
        "Residuals and their squares, R²",
    ):
        assert walk.submit(reply).lead == "Correct.", reply
        assert walk.view().prompt.picks(reply) == "bd"
    assert [walk.submit(reply).lead for reply in ("b e", "maybe", ",")] == ["Not marked."] * 3


def test_feedback_on_several_never_names_a_missed_choice(ask, store):
    walk = ask(SEVERAL)
    said = [str(walk.submit(reply).message) for reply in ("b", "none", "b c", "all")]
    assert said == [
        "What you picked holds, but there is more.",
        "At least one of them holds.",
        "Not all that you picked holds. Try each choice on its own.",
        "Look again at (a). It belongs to the group coded 0.",
    ]
    assert store.attempts()[-1].mistake == "wrong-baseline"


def test_none_is_right_when_no_choice_holds(ask):
    assert ask("select: several\nchoices:\n  - text: This\n  - text: That").submit("None").lead == "Correct."


@pytest.mark.parametrize(
    ("block", "replies", "reveal"),
    [
        ('sign: coef(m, "shift[night]")', ["a", "+", "positive", "Higher"], "It is positive: +7."),
        ('sign: coef(swapped, "shift[day]")', ["b", "-", "−", "it's negative", "<0"], "It is negative: -7."),
        ("sign: residual(m, 4) + residual(m, 5)", ["c", "0", "zero"], "It is exactly zero."),
        ("direction: intercept(m), intercept(swapped)", ["up", "it goes up"], "It rises from 22 to 29."),
        ("direction: intercept(swapped), intercept(m)", ["falls", "gets smaller"], "It falls from 29 to 22."),
        ("direction: sse(m), sse(swapped)", ["same", "no change", "it stays the same"], "It stays at 50."),
    ],
)
def test_a_right_prediction_reveals_the_numbers(ask, block, replies, reveal):
    walk = ask(block)
    assert [str(walk.submit(reply).message) for reply in replies] == [reveal] * len(replies)


def test_a_wrong_prediction_reveals_nothing(ask):
    walk = ask("given: coefficients(swapped)\ndirection: intercept(m), intercept(swapped)")
    assert "29" not in str(cells_of(walk.view().prompt.given[0]))
    said = walk.submit("down")
    assert said.lead == "Not yet." and not re.search(r"\d", str(said.message))
    assert walk.submit("not up").lead == "Not marked."


def test_a_move_too_small_to_see_is_unfair(ask):
    assert ask("direction: intercept(m), intercept(m) + 0.004").exercise.problem.collisions
    assert not ask("direction: intercept(m), intercept(m) + 0.004\ndecimals: 3").exercise.problem.collisions


@pytest.mark.parametrize(
    ("fill", "blank", "replies"),
    [
        (
            "design(m)",
            [["day", "3 ×", "?", "?"], ["night", "2 ×", "?", "?"]],
            ["1 0 1 1", "1,0,1,1", "1 0; 1 1"],
        ),
        (
            'codes(recode(m, shift="Weighted"), "shift")',
            [["day", "?"], ["night", "?"]],
            ["1 -3/2", "1; -1,5"],
        ),
        ("cells(m)", [["day", "3", "?"], ["night", "2", "?"]], ["22, 29", "(18+21+27)/3; 58/2"]),
        ("cells(m, fitted=True)", [["day", "3", "?"], ["night", "2", "?"]], ["22 29", "22; 22 + 7"]),
        ("coefficients(m, se=True)", [["b₀", "Intercept", "?"], ["b₁", "shift[night]", "?"]], ["22 7"]),
        ("algebra(m)\nblanks: X'y", [["?"], ["?"]], ["124 58"]),
        ("design(m)\nblanks: shift[night]", [["day", "3 ×", "1", "?"], ["night", "2 ×", "1", "?"]], ["0 1"]),
    ],
)
def test_a_table_hides_its_blanks_and_takes_them_on_one_line(ask, fill, blank, replies):
    walk = ask(f"fill: {fill}")
    assert cells_of(walk.view().prompt.form) == blank
    assert [walk.submit(reply).lead for reply in replies] == ["Correct."] * len(replies)


def test_the_squares_do_not_give_the_residuals_away(ask):
    walk = ask("fill: rows(m)\nblanks: residual")
    assert cells_of(walk.view().prompt.form)[0] == ["1", "day", "18", "=", "22", "+", "?"]
    assert walk.submit("-4 -1 5 -2 2").lead == "Correct."


def test_the_given_figures_do_not_show_the_blanks(ask):
    prompt = ask("given: rows(m)\nfill: cells(m, fitted=True)").view().prompt
    assert not re.search("22|29", str(cells_of(prompt.given[0])))


def test_a_table_filled_a_row_at_a_time_earns_the_point(ask, store):
    walk = ask("fill: design(m)")
    said = walk.submit("1 0")
    assert said.lead.startswith("Not marked") and not store.attempts()
    assert [row[2:] for row in cells_of(said.prompt.form)] == [["1", "0"], ["?", "?"]]
    assert walk.submit("1 1").settles
    assert verdicts(store) == ["correct"]


def test_a_wrong_cell_is_pointed_out_and_costs_the_point(ask, store):
    walk = ask("fill: coefficients(m)")
    said = walk.submit("22 -7")
    assert "Look again at shift[night]." in str(said.message)
    assert [row[-1] for row in cells_of(said.prompt.form)] == ["22", "✗ -7"]
    assert walk.submit("7").settles
    assert verdicts(store) == ["wrong", "corrected"]
    assert store.attempts()[0].mistake == "sign-reversed"


@pytest.mark.parametrize("mended", [["0", "1"], ["1 0", "1 1"], ["0 1"], ["1 0 1 1"]])
def test_wrong_cells_are_mended_singly_by_the_row_or_all_at_once(ask, store, mended):
    walk = ask("fill: design(m)")
    for reply in ["1 1 1 0", *mended]:
        walk.submit(reply)
    assert verdicts(store) == ["wrong", "corrected"]


def test_marked_cells_are_still_there_after_leaving_the_question(ask):
    walk = ask("fill: coefficients(m)")
    walk.submit("22 5")
    walk.go_to(walk.position)
    assert [row[-1] for row in cells_of(walk.view().prompt.form)] == ["22", "✗ 5"]


def test_a_miscounted_or_coarse_row_costs_nothing(ask, store):
    assert "That is 3 numbers" in str(ask("fill: design(m)").submit("1 0 1").message)
    walk = ask('fill: coefficients(fit("units ~ 1", factory))')
    assert "too coarse" in str(walk.submit("25").message)
    assert not store.attempts()


def test_a_cell_may_be_not_identified(ask):
    walk = ask('fill: coefficients(recode(m, shift="OneHot"))\nunidentified: allowed')
    assert walk.submit("not identified, NA, na").lead == "Correct."


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("fill: plot(m)", "not a table"),
        ("fill: rows(m)\nblanks: residuals", 'Did you mean "residual"'),
        ("fill: anova(m)", "Name the columns"),
        ('fill: coefficients(recode(m, shift="OneHot"))', "unidentified: allowed"),
        ("select: several", 'needs "choices"'),
        ("direction: intercept(m)", "two numbers"),
        ("answer: 1\nblanks: n", "does not go with"),
    ],
)
def test_an_authors_error_has_a_line_and_a_remedy(ask, block, complaint):
    with pytest.raises(TutorError) as caught:
        ask(block).view()
    assert complaint in str(caught.value) and caught.value.line


@pytest.mark.parametrize(
    "reply",
    [
        "units ~ C(shift, Weighted)",
        'units~C(shift,Weighted("day"))',
        "units ~ C(shift, [[-2], [3]])",
        'units ~ center(shift == "night")',
        "units ~ C(shift, OneHot) where 3*shift[day] + 2*shift[night] = 0",
        "units ~ C(shift, OneHot) WHERE Intercept = 124/5",
    ],
)
def test_any_model_that_meets_the_goal_is_right(ask, reply):
    assert ask(GOAL).submit(reply).lead == "Correct."


@pytest.mark.parametrize(
    ("reply", "lead", "words"),
    [
        ("units ~ C(shift, Sum)", "Not yet.", "Intercept = 25.5"),
        ("units ~ 1", "Not yet.", "a different fit"),
        ("units ~ 0 + shift", "Not yet.", "shift[day] = 22"),
        ("units ~ C(shift, OneHot)", "Not yet.", "no single Intercept"),
        ("log(units) ~ C(shift, Weighted)", "Not yet.", "Keep units as the outcome"),
        ("units ~ shift + age", "Not yet.", "on the same rows"),
        ("units ~ shfit", "Not marked.", 'Did you mean "shift"'),
        ("units ~ shift where slope = 1", "Not marked.", "no coefficient"),
    ],
)
def test_a_model_that_misses_the_goal_is_told_what_it_does(ask, reply, lead, words):
    said = ask(GOAL).submit(reply)
    assert said.lead == lead and words in str(said.message)


def test_a_new_fit_is_not_held_against_a_model_when_the_goal_needs_one(ask):
    said = ask('goal: same_fit(reply, m)\nstart: fit("units ~ 1", factory)\nexample: m').submit(
        "units ~ site"
    )
    assert said.lead == "Not yet." and "different fit" not in str(said.message)


def test_a_wrong_prediction_offers_a_hint_if_there_is_one(ask):
    said = ask('sign: coef(m, "shift[night]")\nhints:\n  - Which mean is larger?').submit("negative")
    assert "ask for a hint" in str(said.message)
