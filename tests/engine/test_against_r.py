"""Random formulas, as R's lm, sandwich and car answer them. tests/reference/r/wide.R made the cases."""

import json
from functools import cache
from pathlib import Path

import pytest
from pytest import approx

from tutor.engine.inference import compare_nested, covariance, term_test
from tutor.engine.model import fit
from tutor.files.read import read_table

FOLDER = Path(__file__).parents[1] / "reference" / "r"
CASES = json.loads((FOLDER / "wide.json").read_text())
WITH_TESTS = [case for case in CASES if "terms" in case]

read = cache(read_table)


def model_of(case):
    return fit(case["formula"], read(FOLDER / case["data"]))


def formula_of(case):
    return case["formula"]


@pytest.mark.parametrize("case", CASES, ids=formula_of)
def test_columns_estimates_and_every_kind_of_standard_error_are_those_of_r(case):
    model = model_of(case)
    assert list(model.names) == case["names"]
    omitted = model.solution.omitted
    assert omitted.tolist() == [estimate is None for estimate in case["estimates"]]
    assert model.estimates == approx([estimate or 0 for estimate in case["estimates"]], rel=1e-6, abs=1e-9)
    for kind, expected in case["se"].items():
        spread = covariance(model, kind)
        errors = [spread.test(model.unit(column)).se for column, gone in enumerate(omitted) if not gone]
        # Where the answer is 0, sandwich leaves the root of its rounding error, or of a negative number.
        assert errors == approx([se or 0 for se in expected], rel=1e-5, abs=1e-6), kind


@pytest.mark.parametrize("case", WITH_TESTS, ids=formula_of)
def test_f_for_each_term_is_that_of_a_type_two_anova(case):
    model = model_of(case)
    for block, expected in zip(model.design.blocks[1:], case["terms"], strict=True):
        test = term_test(model, block)
        assert (block.name, test.columns) == (expected["name"], expected["columns"])
        wanted = (expected["squares"], expected["f"], expected["p"])
        assert (test.squares, test.f, test.p) == approx(wanted, rel=1e-5, abs=1e-300)
    robust = term_test(model, model.design.blocks[-1], covariance(model, "HC1"))
    assert robust.f == approx(case["robust_f"], rel=1e-5)


@pytest.mark.parametrize("case", WITH_TESTS, ids=formula_of)
def test_f_between_nested_models_is_that_of_anova(case):
    large = model_of(case)
    test = compare_nested(fit(case["nested"]["formula"], large.frame.original), large)
    assert (test.f, test.p) == approx((case["nested"]["f"], case["nested"]["p"]), rel=1e-5, abs=1e-300)
