"""Digits kept on hard data."""

import math
import re
from importlib.resources import files

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tutor.engine import sandwich, solver
from tutor.engine.distributions import critical_t, f_tail, t_tails
from tutor.engine.inference import covariance, term_test
from tutor.engine.model import fit
from tutor.engine.table import Numbers, Table

NIST = files("scipy") / "stats" / "tests" / "data" / "nist_anova"
# The last three hold values such as 1000000000000.4, whose own rounding leaves about 4.4 digits.
DIGITS = {"AtmWtAg": 10, "SiRstv": 10} | {
    f"SmLs0{number}": 10 if number < 7 else 4 for number in range(1, 10)
}
DEGREES = [1, 2, 5, 30, 331, 10**4, 10**7]


@pytest.mark.parametrize(("name", "digits"), DIGITS.items())
@pytest.mark.parametrize("right", ["C(group)", "0 + C(group)", "C(group, Helmert)"])
def test_nist_one_way_anova_keeps_its_certified_digits(name, digits, right):
    text = (NIST / f"{name}.dat").read_text()
    group, y = np.loadtxt(text.splitlines()[60:]).T
    model = fit(f"y ~ {right}", Table({"group": Numbers(group), "y": Numbers(y)}))
    r2 = float(re.search(r"R-Squared\s+(\S+)", text)[1])
    f = float(re.search(r"^Between .* (\S+)\s*$", text, re.MULTILINE)[1])
    assert model.r2 == approx(r2, rel=10.0**-digits, abs=0)
    assert term_test(model, model.design.blocks[-1]).f == approx(f, rel=10.0 ** (1 - digits))


@pytest.mark.parametrize("df", DEGREES)
def test_tail_areas_and_critical_values_are_those_of_scipy(df):
    for t in [0, 1e-9, 0.1, 1, 1.7, 1.96, 4, 12, 35, 1e6]:
        assert t_tails(-t, df) == approx(2 * stats.t.sf(t, df), rel=1e-7, abs=1e-300)
    for columns in [1, 2, 7, 499, 1999]:
        for f in [1e-12, 0.2, 0.97, 1, 1.05, 3, 40]:
            assert f_tail(f, columns, df) == approx(stats.f.sf(f, columns, df), rel=1e-6, abs=1e-250)
    for level in [0.5, 0.95, 0.999]:
        assert critical_t(level, df) == approx(stats.t.ppf((1 + level) / 2, df), rel=1e-7)


def test_a_t_too_large_to_square_has_no_tail():
    assert t_tails(1e200, 5) == f_tail(math.inf, 2, 5) == 0


def test_a_large_offset_in_a_predictor_leaves_its_slope_and_errors_alone(penguins):
    plain, offset = (fit(f"mass ~ species + I(flipper + {shift})", penguins) for shift in (0, 1e7))
    for kind in ("classical", "HC3", "cluster:island"):
        one, other = (covariance(model, kind).test(model.unit(3)) for model in (plain, offset))
        assert (other.estimate, other.se) == approx((one.estimate, one.se), rel=1e-8)


def test_working_a_few_rows_at_a_time_changes_no_number(penguins, monkeypatch):
    def numbers():
        model = fit("mass ~ species * flipper + sex", penguins)
        spreads = [covariance(model, kind) for kind in ("HC3", "cluster:island", "cluster:bill_depth")]
        return [*model.estimates, *(spread.test(model.unit(3)).se for spread in spreads)]

    at_once = numbers()
    monkeypatch.setattr(solver, "_ROWS_AT_ONCE", 5)
    monkeypatch.setattr(sandwich, "_NUMBERS_AT_ONCE", 20)
    assert numbers() == approx(at_once)
