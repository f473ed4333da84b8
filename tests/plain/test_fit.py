import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from pytest import approx

from tutor.cli import tutor
from tutor.plain import fit as command

REFERENCE = Path(__file__).parents[1] / "reference"
WORKED = REFERENCE / "worked" / "data"
DATA = Path(__file__).parents[2] / "lessons" / "data"
PENGUINS = DATA / "penguins.csv"
CASES = [
    pytest.param(path.parent, case, id=case["formula"])
    for path in sorted(REFERENCE.glob("*/cases.json"))
    for case in json.loads(path.read_text())
]


def run(*arguments, status=0):
    result = CliRunner().invoke(tutor, ["fit", *map(str, arguments)], env={"LC_ALL": "C.UTF-8"})
    assert result.exit_code == status, result.exception or result.output
    assert not (result.stdout if status else result.stderr)
    return result.stderr if status else result.stdout


def as_json(*arguments):
    return json.loads(run(*arguments, "--json"), parse_constant=pytest.fail)


def report(*arguments):
    """The text, checked to fit the screen, with its layout taken out."""
    text = run(*arguments)
    assert max(map(len, text.splitlines())) <= 80
    assert not re.search(r"\b(nan|inf|None)\b|e-1\d|\x1b", text)
    return " ".join(text.split())


def assert_agrees(expected, found, key=""):
    if isinstance(expected, dict):
        for key in expected.keys() - {"data", "formula", "args", "se_hc1"}:
            assert_agrees(expected[key], found[key], key)
    elif isinstance(expected, list):
        for one, other in zip(expected, found, strict=True):
            assert_agrees(one, other, key)
    elif isinstance(expected, int | float):
        assert found == approx(expected, rel=1e-6, abs=1e-200 if key == "p" else 1e-9), key
    else:
        assert found == expected, key


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_json_agrees_with_r_and_the_worked_examples(folder, case):
    arguments = (folder / case["data"], case["formula"], *case.get("args", []))
    assert_agrees(case, as_json(*arguments))
    if "df" in case:
        robust = [{"se": row.get("se_hc1")} for row in case["coefficients"]]
        assert_agrees(robust, as_json(*arguments, "--se", "HC1")["coefficients"])


def test_json_weights_are_on_the_cells_and_only_where_every_predictor_is_a_factor():
    male = as_json(WORKED / "thumbs.csv", "thumb ~ sex")["coefficients"][1]
    assert male["weights"] == [
        {"cell": {"sex": "female"}, "weight": -1},
        {"cell": {"sex": "male"}, "weight": 1},
    ]
    assert male["meaning"] == "mean for male minus mean for female"
    assert "weights" in as_json(WORKED / "control.csv", "Y ~ D")["coefficients"][1]
    assert "weights" not in as_json(WORKED / "control.csv", "Y ~ D + X")["coefficients"][1]


def test_json_marks_what_the_trap_leaves_unidentified():
    found = as_json(WORKED / "salaries_5_5.csv", "salary ~ male + female", "--test", "male - female")
    _, male, female = found["coefficients"]
    assert found["dependencies"] == ["Intercept = male + female"]
    assert (male["identified"], male["estimate"]) == (False, approx(3.28))
    assert [female[key] for key in ("estimate", "se", "t", "p", "ci", "weights")] == [None] * 6
    assert (found["tests"][0]["identified"], found["tests"][0]["se"]) == (True, approx(male["se"]))


def test_a_combination_has_the_test_that_a_new_baseline_would_print():
    (test,) = as_json(PENGUINS, "mass ~ species", "--test", "species[Gentoo] - species[Chinstrap]")["tests"]
    rebased = as_json(PENGUINS, 'mass ~ C(species, Treatment("Chinstrap"))')["coefficients"][2]
    assert_agrees({key: rebased[key] for key in ("estimate", "se", "t", "p", "ci")}, test)


def test_a_smaller_model_is_fitted_to_the_same_rows():
    found = as_json(DATA / "penguins-raw.csv", "mass ~ species + sex", "--against", "mass ~ species")
    assert found["against"]["df"] == [1, 329]
    assert found["against"]["f"] == approx(found["coefficients"][3]["t"] ** 2)


def test_missing_replaces_the_usual_marks(tmp_path):
    path = tmp_path / "regions.csv"
    path.write_text("region,y\nNA,1\nNA,2\nEU,4\nEU,-99\nEU,6\n")
    found = as_json(path, "y ~ region", "--missing", "-99")
    assert (found["missing"], found["coefficients"][1]["estimate"]) == ({"y": 1}, approx(-3.5))


def test_the_report_has_estimates_meanings_baselines_sizes_and_dropped_rows():
    text = report(DATA / "penguins-raw.csv", "mass ~ species * sex")
    assert "333 rows used; 11 dropped for a missing value (mass 2, sex 11)." in text
    assert "species: dummy coding, baseline Adelie." in text
    assert "Chinstrap 3527.21 (34) 3938.97 (34)" in text
    assert "Intercept 3368.84 mean for Adelie & female" in text
    assert "species[Chinstrap]:sex[male] -262.89 90.85 -2.89 0.004 -441.62 -84.17" in text
    assert "species:sex 2 1676556.74" in text


def test_the_report_splits_the_squares_and_rebuilds_a_coefficient():
    assert "82 total = 54 model + 28 residual" in report(WORKED / "thumbs.csv", "thumb ~ sex")
    text = report(WORKED / "control.csv", "Y ~ X + D", "--fwl", "D", "--test", "D - 5", "--against", "Y ~ X")
    assert all(
        part in text for part in ("2.5 / 0.5 = 5", "0.707", "0.408", "D - 5 = 0, SE 0.707", "Smaller: Y ~ X,")
    )


def test_the_report_of_a_trap_with_no_degrees_of_freedom_says_both():
    text = report(WORKED / "legs.csv", "legs ~ human + cat", "--test", "human", "--test", "Intercept + cat")
    assert "Intercept = human + cat" in text
    assert "No residual degrees of freedom" in text
    assert "human is not identified" in text
    assert "Intercept + cat = 4." in text


def test_the_report_names_every_dependence():
    # 12 columns for 5 cells with rows
    assert report(PENGUINS, "mass ~ C(species, OneHot) * island").count("Dependence:") == 7


def test_a_factor_with_all_its_columns_has_no_baseline():
    assert "species: a column for every level." in report(PENGUINS, "mass ~ 0 + species")


@pytest.mark.parametrize(
    ("file", "arguments", "expected"),
    [
        ("titanic", ["survived ~ class * sex * age", "--se", "HC1"], "with HC1 standard errors"),
        ("grunfeld", ["invest ~ C(year) + value", "--se", "cluster:firm"], "clustered by firm (11 clusters)"),
        ("grunfeld", ["invest ~ C(year) + firm"], "Rows: 11 in each of 20 groups"),
        ("penguins", ["mass ~ 0 + flipper"], "measured from zero"),
        (
            "penguins",
            ["mass ~ . + cut(flipper, [200])", "--fwl", "flipper"],
            "Rows: female (165), male (168)",
        ),
        ("penguins", ["I(0 * mass) ~ sex", "--se", "HC3"], "never varies"),
        ("penguins", ["mass ~ species", "--constraint", "species[Chinstrap] = 0"], "fixed by the constraint"),
    ],
)
def test_awkward_reports_fit_the_screen(file, arguments, expected):
    assert expected in report(DATA / f"{file}.csv", *arguments)


def test_labels_stay_text(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("g,y\n[red]a,1\n[red]a,2\nb\x1b[2J,4\nb\x1b[2J,6\n")
    assert "baseline [red]a" in report(path, "y ~ g")
    assert "\x1b" not in run(path, "y ~ g", "--json")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["mass ~ speceis"], 'Did you mean "species"?'),
        (["mass ~ species", "--json", "--se", "HC9"], "Choose classical, HC0"),
        (["mass ~ species", "--se", "cluster:ilsand"], 'Did you mean "island"?'),
        (["mass ~ species", "--fwl", "species[Gento]"], 'Did you mean "species[Gentoo]"?'),
        (["mass ~ species", "--test", "species[Adelie]"], "Adelie has no column of its own"),
        (["mass ~ species", "--against", "mass ~ sex"], "neither of these models contains the other"),
    ],
)
def test_bad_input_goes_to_stderr_with_a_remedy(arguments, expected):
    assert expected in run(PENGUINS, *arguments, status=1)


def test_json_loads_neither_rich_nor_scipy():
    arguments = [sys.executable, "-X", "importtime", "-m", "tutor", "fit", PENGUINS, "mass ~ sex", "--json"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert math.isfinite(json.loads(done.stdout)["coefficients"][1]["p"])
    assert "numpy" in done.stderr
    assert not re.search(r"\| +(rich|scipy|textual)$", done.stderr, re.MULTILINE)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_long_read_shows_progress_on_a_terminal_and_wipes_it(monkeypatch):
    monkeypatch.setattr(command, "QUIET_SECONDS", 0)
    assert as_json(PENGUINS, "mass ~ 1")["n"] == 333  # which checks that a pipe gets none
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "w") as stderr:
        monkeypatch.setattr(sys, "stderr", stderr)
        command.fit_file(str(PENGUINS), command.Request("mass ~ 1"), (), as_json=True)
        seen = b""
        while not seen.endswith(b" \r"):
            seen += shown.read(999)
    assert seen.endswith(b"\rReading 100%\r            \r")


# From R: b' V^-1 b / k, with V from sandwich's vcovHC, or from vcovCL(type = "HC1").
@pytest.mark.parametrize(
    ("kind", "smaller", "f", "df"),
    [
        ("HC1", "mass ~ sex + flipper", 44.6534662337, [4, 326]),
        ("HC3", "mass ~ sex + flipper", 43.1509300690, [4, 326]),
        ("cluster:island", "mass ~ species * sex", 41.0139323658, [1, 2]),
    ],
)
def test_against_is_a_wald_test_under_robust_errors_whichever_model_is_larger(kind, smaller, f, df):
    larger = "mass ~ species * sex + flipper"
    for one, other in ((larger, smaller), (smaller, larger)):
        found = as_json(PENGUINS, one, "--against", other, "--se", kind)["against"]
        assert (found["f"], found["df"]) == (approx(f), df)


@pytest.mark.parametrize(
    ("larger", "smaller", "restriction"),
    [
        ("mass ~ flipper + bill_depth", ["mass ~ I(flipper + bill_depth)"], "flipper - bill_depth"),
        ("mass ~ species", ['mass ~ C(I(species == "Gentoo"))'], "species[Chinstrap]"),
        ("mass ~ sex", ["mass ~ sex", "--constraint", "sex[male] = 500"], "sex[male] - 500"),
    ],
)
def test_a_robust_test_of_one_restriction_is_its_t_squared(larger, smaller, restriction):
    (test,) = as_json(PENGUINS, larger, "--test", restriction, "--se", "HC2")["tests"]
    found = as_json(PENGUINS, *smaller, "--against", larger, "--se", "HC2")["against"]
    assert found["f"] == approx(test["t"] ** 2)


def test_fwl_gives_the_standard_error_that_was_asked_for():
    arguments = (PENGUINS, "mass ~ species * sex + flipper", "--fwl", "flipper", "--se", "HC1")
    assert as_json(*arguments)["fwl"]["se"] == approx(2.6690273148)  # R's sandwich
    assert "The SE is 2.67." in report(*arguments)


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("Pay (£) ~ `job title`", "Pay (£)"),
        ("`Pay (£)` ~ job title", "job title"),
        ("Age (years) ~ 1", "Age (years)"),
        ("`Pay (£)` ~ part-time", "part-time"),
    ],
)
def test_a_name_that_needs_backticks_is_shown_in_them(tmp_path, formula, name):
    (path := tmp_path / "pay.csv").write_text("Pay (£),job title,Age (years),part-time\n1,a,2,0\n", "utf-8")
    assert f"Write `{name}`." in run(path, formula, status=1)


def test_built_in_data_gives_way_to_a_file_and_never_stands_in_for_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert as_json("penguins", "mass ~ 1")["n"] == 333
    assert 'Did you mean "penguins"?' in run("penguins.csv", "mass ~ 1", status=1)
    Path("penguins").write_text("mass,sex\n1,f\n2,m\n")
    assert as_json("penguins", "mass ~ 1")["n"] == 2
