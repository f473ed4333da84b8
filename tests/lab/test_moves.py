"""Expected numbers are from the worked examples (legs, thumbs) and from R on the penguins."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.course.functions.labs import lab as invitation
from tutor.engine.model import fit
from tutor.engine.table import Table
from tutor.errors import TutorError
from tutor.lab import commands
from tutor.lab.change import account, now_and_was, verdict
from tutor.lab.opening import from_command_line, from_lesson
from tutor.lab.views import VIEWS, look
from tutor.render.console import Terminal
from tutor.render.lab import view

LEGS = Table.of({"species": ["human", "cat"], "legs": [2, 4]})
CONTROL = Table.of({"d": [0, 0, 1, 1], "x": [0, 1, 1, 2], "y": [10, 12, 17, 20]})
AWKWARD = Table.of(
    {
        "my group": ["東京", "[b]a, b", "None", "a b"] * 3,
        "h": ["u", "u", "v"] * 4,
        "d": [0, 1, 1, 0, 0, 0] * 2,
        "x": [1, 2, 3, 1, 2, None, 3, 3, 1, 2, 2, 1],
        "y": [-1e-6 * (i * i % 7) for i in range(12)],
    }
)


def on(formula, table, *offers):
    return from_lesson(invitation(fit(formula, table), *offers), "data")


def penguins(formula):
    return from_command_line("penguins", formula, (), lambda _: None)


def after(lab, *lines):
    for line in lines:
        lab = commands.run(lab, *commands.read(line))
    return lab


def estimates(lab):
    return dict(zip(lab.model.names, lab.model.estimates.round(2).tolist(), strict=True))


def is_same_fit(lab):
    return verdict(lab.model, lab.was).is_same


def table_of(lab):
    return [[str(cell) for cell in row] for row in now_and_was(lab.model, lab.was).rows]


def test_a_new_baseline_moves_the_coefficients_and_not_the_fit():
    lab = after(penguins("mass ~ species"), "baseline Gentoo")
    assert is_same_fit(lab)
    assert [row[1:4] for row in table_of(lab)] == [
        ["Intercept", "5092.44", "3706.16"],
        ["species[Adelie]", "-1386.27", ""],
        ["species[Chinstrap]", "-1359.35", "26.92"],
        ["species[Gentoo]", "gone", "1386.27"],
    ]


def test_a_new_baseline_is_a_new_fit_where_a_lower_term_is_missing():
    lab = penguins('mass ~ I(sex == "male"):flipper + flipper + I(sex == "male"):bill_depth')
    assert is_same_fit(after(lab, "baseline")) is False


def test_the_baseline_key_comes_round_to_the_start():
    start = penguins("mass ~ species")
    assert estimates(after(start, "baseline")) != estimates(start)
    assert estimates(after(start, *["baseline"] * 3)) == estimates(start)


def test_every_coding_gives_the_same_fit():
    lab, seen = penguins("mass ~ species * sex"), set()
    for _ in range(9):
        lab = after(lab, "coding")
        seen.add(str(lab.model))
        assert is_same_fit(lab)
    assert len(seen) == 9 and str(lab.model) == "mass ~ species * sex"


@pytest.mark.parametrize(
    ("line", "intercept"),
    [("coding Sum", 4177.23), ("coding species effect", 4177.23), ("coding weighted", 4207.06)],
)
def test_a_coding_is_named_as_in_a_formula_or_as_in_a_lesson(line, intercept):
    assert estimates(after(penguins("mass ~ species"), line))["Intercept"] == intercept


@pytest.mark.parametrize("line", ["baseline male", "baseline sex male", 'baseline `sex` "male"'])
def test_a_level_is_enough_to_name_its_factor(line):
    assert "sex[female]" in after(penguins("mass ~ species + sex"), line).model.names


def test_names_with_spaces_and_brackets_need_no_quotes():
    lab = after(on("y ~ h + `my group`", AWKWARD), "baseline my group a b", "drop h", "baseline [b]a, b")
    assert lab.model.names[1:] == ("my group[a b]", "my group[None]", "my group[東京]")


def test_a_dummy_swaps_its_codes_and_swaps_back():
    lab = after(on("y ~ d + x", CONTROL), "baseline")
    assert estimates(lab) == {"Intercept": 14.75, "I(1 - d)": -5, "x": 2.5} and is_same_fit(lab)
    assert str(after(lab, "baseline").model) == "y ~ d + x"


def test_a_threshold_swaps_for_its_opposite():
    lab = after(on("y ~ I(x > 1)", CONTROL), "baseline")
    assert estimates(lab) == {"Intercept": 20, "I(x <= 1)": -7} and is_same_fit(lab)


def test_without_an_intercept_the_coefficients_are_the_means():
    lab = after(on("legs ~ species", LEGS), "intercept off")
    assert estimates(lab) == {"species[cat]": 4, "species[human]": 2} and is_same_fit(lab)
    assert str(after(lab, "intercept").model) == "legs ~ species"


def test_terms_come_and_go():
    lab = after(on("y ~ d", CONTROL), "add x")
    assert estimates(lab) == {"Intercept": 9.75, "d": 5, "x": 2.5} and is_same_fit(lab) is False
    assert str(after(lab, "interaction").model) == str(after(lab, "add x:d").model) == "y ~ d * x"
    assert str(after(lab, "interaction on", "drop x:d").model) == "y ~ d + x"
    assert estimates(after(lab, "drop x"))["d"] == 7.5


def test_month_as_a_factor_explains_what_month_as_a_number_cannot():
    lab = after(from_command_line("seattle", "temp_max ~ month", (), lambda _: None), "factor")
    assert "R² 0.024 → 0.752" in verdict(lab.model, lab.was).detail
    assert str(after(lab, "coding Sum", "factor month").model) == "temp_max ~ month"


def test_centring_marks_the_intercept_as_changed_and_not_the_slope():
    lab = after(on("y ~ d + x", CONTROL), "centre x")
    rows = now_and_was(lab.model, lab.was).rows
    assert [(row[1], row[2].changed) for row in rows] == [
        ("Intercept", True),
        ("d", False),
        ("center(x)", False),
    ]
    assert is_same_fit(lab) and str(after(lab, "center x").model) == "y ~ d + x"


def test_the_trap_takes_any_constant():
    lab = after(on("legs ~ species", LEGS), "coding OneHot")
    assert lab.can_pin
    for constant, cat, human in [(3, 1, -1), (7, -3, -5), (-4, 8, 6)]:
        lab = after(lab, f"constrain Intercept = {constant}")
        assert list(estimates(lab).values()) == [constant, cat, human] and is_same_fit(lab)
    assert "constraint is lifted" in account(after(lab, "coding Sum"))
    assert after(lab, "constrain off").can_pin


def test_rows_are_edited_appended_and_deleted():
    lab = after(on("legs ~ species", LEGS), "edit 1 legs = 1")
    assert estimates(lab)["species[human]"] == -3 and is_same_fit(lab) is False
    lab = after(lab, "append spider, 8")
    assert estimates(lab)["species[spider]"] == 4
    assert estimates(after(lab, "delete 2")) == {"Intercept": 1, "species[spider]": 7}
    assert LEGS.row(0) == {"species": "human", "legs": 2}


def test_the_offered_row_can_be_entered_as_it_is():
    for row in range(1, len(AWKWARD) + 1):
        lab = after(on("y ~ `my group` + x", AWKWARD), f"data {row}")
        edited = after(lab, f"edit {commands.COMMANDS['edit'].prompt(lab).start}")
        assert edited.table.row(row - 1) == AWKWARD.row(row - 1)


def test_code_holds_the_rows_once_they_differ_from_the_file():
    lab = penguins("mass ~ species")
    assert "penguins.csv" in look(lab, "r").text
    assert "penguins.csv" not in (edited := look(after(lab, "edit 1 mass = 98765"), "r").text)
    assert "98765" in edited


def test_undo_goes_back_a_move_at_a_time():
    start = on("legs ~ species", LEGS)
    lab = after(start, "append dog, 4", "coding Sum", "undo", "undo")
    assert lab.model is start.model
    with pytest.raises(TutorError, match="nothing to undo"):
        after(lab, "undo")


def test_an_outcome_may_share_its_name_with_a_command():
    table = Table.of({"plot": [1, 2, 4], "r": [3, 1, 1], "g": ["a", "a", "b"]})
    assert str(after(on("r ~ g", table), "plot ~ g").model) == "plot ~ g"


def test_a_lesson_can_limit_the_moves():
    lab = on("legs ~ species", LEGS, "baseline")
    assert after(lab, "baseline", "undo", "plot").view == "plot"
    for line in ("coding Sum", "legs ~ 1", "play slide"):
        with pytest.raises(TutorError):
            after(lab, line)


def test_a_misspelt_offer_gets_the_nearest_name():
    with pytest.raises(TutorError, match='Did you mean "baseline"'):
        on("legs ~ species", LEGS, "basline")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("basline cat", 'Did you mean "baseline"'),
        ("baseline catt", 'Did you mean "cat"'),
        ("coding Summ", 'Did you mean "Sum"'),
        ("add specis", r"\^{6}\nDid you mean"),
        ("add species", "already"),
        ("drop legs", "cannot predict itself"),
        ("intercept maybe", "on or off"),
        ("centre", "no number"),
        ("edit 3 cat, 4", "from 1 to 2"),
        ("edit 1 cat, many", "holds numbers"),
        ("delete 1", "only one level"),
        ("more", "not being played"),
    ],
)
def test_a_bad_line_says_what_to_do(line, said):
    with pytest.raises(TutorError, match=said):
        after(on("legs ~ species", LEGS), line)


def test_completion_takes_up_the_name_under_the_cursor():
    lab = on("y ~ `my group` + h", AWKWARD)
    assert commands.COMMANDS["formula"].prompt(lab).completions("y ~ h * `my g") == (
        "y ~ h * ",
        ["`my group`"],
    )
    assert commands.COMMANDS["formula"].prompt(lab).completions("y ~ `my group`:h") == (
        "y ~ `my group`:",
        ["h", "Helmert"],
    )
    assert commands.COMMANDS["constrain"].prompt(lab).completions("2*h[") == ("2*", ["h[v]"])


TEXTS = [
    "",
    "",
    "",
    "on",
    "off",
    "x",
    "h",
    "d",
    "h:x",
    "my group",
    "1",
    "0",
    "-2",
    "1e300",
    "OneHot",
    "Poly",
    "v",
]
TEXTS += [
    "Intercept = 1",
    "3 y = 5",
    "x = NA",
    "y ~ 0",
    "y ~ .",
    "squares",
    "slide",
    "grow",
    "shuffle",
    "`",
    "(",
]
LINES = st.one_of(
    st.builds("{} {}".format, st.sampled_from(list(commands.COMMANDS)), st.sampled_from(TEXTS)),
    st.sampled_from(
        [*commands.COMMANDS, "add x", "add d", "play squares", "play slide", "play grow", "play shuffle"]
    ),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(LINES, min_size=6, max_size=16), st.sampled_from(list(VIEWS)))
def test_any_lines_leave_a_lab_that_draws_and_whose_formula_is_its_fit(lines, word):
    lab, terminal = on("y ~ `my group` + h", AWKWARD), Terminal()
    for line in lines:
        try:
            lab = after(lab, line)
        except TutorError:
            continue
        shown = [lab.game.figure(), lab.game.status()] if lab.game else [look(lab, lab.view), look(lab, word)]
        assert all(terminal.lines(view(one), 76) for one in shown)
        if lab.was and not lab.model.constraints:
            assert np.allclose(fit(str(lab.model), lab.table).fitted, lab.model.fitted, atol=1e-12)
            agree = lab.was.n == lab.model.n and np.allclose(lab.was.fitted, lab.model.fitted, atol=1e-12)
            assert agree or not is_same_fit(lab)
