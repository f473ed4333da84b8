"""Printouts match the programs that they imitate."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.figures import LEGS, lines_of, real, text_of
from tutor.course.functions import numbers
from tutor.course.functions.models import constrain, fit
from tutor.course.functions.tables import printout
from tutor.engine.table import Table
from tutor.errors import TutorError

DATA = Path(__file__).parents[3] / "lessons" / "data"
SPECIES = fit("mass ~ species", real("penguins"))
TRAP = {"a": [1, 1, 0, 0, 0], "b": [0, 0, 1, 1, 1], "y": [4, 6, 9, 10, 14]}
CASES = [
    ("penguins", "mass ~ species"),
    ("penguins", "mass ~ 1"),
    ("penguins", "mass ~ 0 + species"),
    ("penguins", "mass ~ species * sex"),
    ("penguins", "mass ~ flipper * species + sex"),
    ("penguins", "mass ~ species + island"),
    ("penguins", "bill_depth ~ bill_length + sex"),
    ("penguins-raw", "mass ~ sex"),
    ("titanic", "survived ~ sex * age"),
    ("grunfeld", "invest ~ value + capital"),
    ("anes", "placement ~ education"),
]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_prints_the_same_lines():
    cases = [*CASES, ("penguins", "mass ~ species * island"), ("penguins", "log(mass) ~ log(flipper)")]
    calls = (f'print(summary(lm({formula}, read.csv("{name}.csv"))))' for name, formula in cases)
    script = "\n".join(["options(useFancyQuotes = FALSE)", *calls])
    run = subprocess.run(["Rscript", "-"], input=script, cwd=DATA, capture_output=True, text=True, check=True)
    for (name, formula), output in zip(cases, run.stdout.split("Call:")[1:], strict=True):
        theirs = output[output.index("Coefficients:") :].strip().splitlines()
        model = fit(formula, real(name))
        table = lines_of(printout(model, "r"))
        assert table == [line.rstrip() for line in theirs[: len(table)]]
        assert text_of(printout(model, "r", footer=True)).split() == " ".join(theirs).split()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "formula"),
    [*CASES, ("penguins", "mass ~ C(species, Sum)"), ("seattle", "temp_max ~ C(month)"), ("", "y ~ a + b")],
)
def test_statsmodels_prints_the_same_lines_before_its_intervals(name, formula):
    smf, pandas = pytest.importorskip("statsmodels.formula.api"), pytest.importorskip("pandas")
    data = pandas.read_csv(DATA / f"{name}.csv") if name else pandas.DataFrame(TRAP)
    theirs = str(smf.ols(formula, data).fit().summary().tables[1]).splitlines()
    ours = lines_of(printout(fit(formula, real(name) if name else Table.of(TRAP)), "python"))
    assert ours == [line[:-24] for line in theirs]


def test_stata_puts_levels_under_their_factor_and_the_constant_last():
    # The numbers are R's, to seven digits.
    assert lines_of(printout(SPECIES, "stata"))[1:-1] == [
        "        mass | Coefficient  Std. err.      t    P>|t|",
        "-------------+---------------------------------------",
        "     species |",
        "  Chinstrap  |   26.92385   67.65243     0.40   0.691",
        "     Gentoo  |   1386.273   56.90893    24.36   0.000",
        "             |",
        "       _cons |   3706.164   38.13563    97.18   0.000",
    ]


def test_stata_says_what_it_omitted():
    text = text_of(printout(fit("y ~ a + b", Table.of(TRAP)), "stata"))
    assert "note: b omitted because of collinearity." in text
    assert "b | 0 (omitted)\n_cons | 11 " in text


@pytest.mark.parametrize("program", ["r", "python", "stata"])
def test_the_number_asked_for_is_concealed_and_its_column_stays(program):
    figure = printout(SPECIES, program)
    given = figure.concealing(numbers.coef(SPECIES, "species[Gentoo]"))
    assert "1386" in text_of(figure)
    assert "1386" not in text_of(given)
    assert list(map(len, lines_of(given))) == list(map(len, lines_of(figure)))


def test_stars_are_concealed_with_their_p_value():
    given = printout(SPECIES, "r").concealing(numbers.p(SPECIES, "species[Gentoo]"))
    assert "24.359 ?\n" in text_of(given)


@pytest.mark.parametrize(
    ("model", "program", "message"),
    [
        (SPECIES, "spss", "no printout"),
        (constrain(SPECIES, "Intercept = 3", lookup={}.get), "r", "constrained"),
        (fit("legs ~ species", LEGS), "r", "no residual degrees"),
        (fit("mass ~ center(flipper)", real("penguins")), "r", "transformed"),
        (fit("mass ~ C(species, Helmert)", real("penguins")), "python", "Helmert"),
        (fit("mass ~ species:sex", real("penguins")), "python", "lower-order"),
        (fit("mass ~ C(species, Sum) * sex", real("penguins")), "python", "columns wide"),
        (fit("mass ~ species * island", real("penguins")), "stata", "redundant"),
        (fit("mass ~ C(species, Sum)", real("penguins")), "stata", "effect coding"),
    ],
)
def test_what_cannot_be_shown_truthfully_is_refused(model, program, message):
    with pytest.raises(TutorError, match=message):
        printout(model, program)
