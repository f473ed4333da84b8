"""The course's classic results, whose numbers come from R or by hand."""

import pytest
from pytest import approx

from tutor.engine import frame, readings
from tutor.engine.changes import constrain, rebase, recode, refit, reverse, same_fit
from tutor.engine.fwl import partial_out, split_gap
from tutor.engine.inference import compare_nested, covariance, term_test
from tutor.engine.model import fit
from tutor.engine.table import Table

CONTROL = Table.of({"D": [0, 0, 1, 1], "X": [0, 1, 1, 2], "Y": [10, 12, 17, 20]})


@pytest.mark.parametrize("right", ["g", "d", "I(x > 1)", "C(g, Staircase)"])
def test_reversing_the_labels_turns_22_and_4_into_26_and_minus_4(right):
    table = Table.of({"y": [21, 23, 26], "g": ["a", "a", "b"], "d": [0, 0, 1], "x": [0, 1, 2]})
    model = fit(f"y ~ {right}", table)
    reversed_ = reverse(model, model.factors[0].name)
    assert [*model.estimates, *reversed_.estimates] == approx([22, 4, 26, -4])
    assert same_fit(model, reversed_)


def test_a_new_baseline_or_coding_does_not_go_back_to_the_rows(penguins, monkeypatch):
    model = fit("mass ~ species * flipper + sex", penguins)
    monkeypatch.setattr(frame, "reduce_rows", None)
    assert same_fit(model, recode(rebase(model, "species", "Gentoo"), "sex", "Weighted"))
    assert not same_fit(model, refit(model, "mass ~ species + flipper"))


def test_without_a_lower_term_a_new_baseline_can_change_the_fit(penguins):
    model = fit('mass ~ flipper + flipper:I(sex == "male") + I(sex == "male"):bill_depth', penguins)
    assert not same_fit(model, reverse(model, 'I(sex == "male")'))


def test_a_smaller_formula_gets_back_the_rows_that_a_larger_one_dropped(raw_penguins):
    model = fit("mass ~ species + sex", raw_penguins)
    assert (model.n, refit(model, "mass ~ species").n) == (333, 342)


def test_the_size_weighted_constraint_gives_weighted_effect_coding(penguins):
    trapped = fit("mass ~ C(species, OneHot)", penguins)
    pinned = constrain(trapped, "146*species[Adelie] + 68*species[Chinstrap] + 119*species[Gentoo] = 0")
    coded = fit("mass ~ C(species, Weighted)", penguins)
    assert pinned.estimates[:3] == approx(coded.estimates)
    assert pinned.estimates[0] == approx(4207.06, abs=0.005)
    assert same_fit(trapped, pinned)
    for kind in ("classical", "HC3"):
        one, other = (covariance(model, kind).test(model.unit(1)) for model in (pinned, coded))
        assert (one.se, one.df) == approx((other.se, other.df))


def test_a_constraint_reads_back_as_itself(penguins):
    model = fit("mass ~ sex * flipper", penguins)
    (typed,) = constrain(model, "flipper:sex[male] / 3 = 0.6 * flipper + 3.14159").constraints
    assert str(typed) == "-0.6*flipper + 1/3*sex[male]:flipper = 3.14159"
    assert constrain(model, str(typed)).constraints == (typed,)


def test_dropping_the_intercept_from_a_group_model_changes_neither_r2_nor_f(penguins):
    one, other = (fit(f"mass ~ {start} + species + sex", penguins) for start in (1, 0))
    assert other.r2 == approx(one.r2)
    f, same = (term_test(model, model.design.find_block("species")).f for model in (one, other))
    assert f == approx(same)


def test_a_term_with_an_empty_cell_is_tested_on_the_columns_that_are_left(titanic):
    model = fit("survived ~ class * age + sex", titanic)
    test = term_test(model, model.design.find_block("class:age"))
    nested = compare_nested(refit(model, "survived ~ class + age + sex"), model)
    assert (test.columns, test.f) == (2, approx(nested.f))


def test_the_raw_gap_is_the_adjusted_gap_plus_what_the_control_carries():
    model = fit("Y ~ X + D", CONTROL)
    split, found = split_gap(model, 2), partial_out(model, 2)
    assert (split.raw, split.adjusted, split.routes[0].coefficient, split.routes[0].gap) == approx(
        (7.5, 5, 2.5, 1)
    )
    assert (found.se, found.naive_se) == approx((0.707, 0.408), abs=5e-4)
    assert found.x_on_others.tolist() == [0, approx(0.5), 0]


def test_a_prediction_for_an_empty_cell_is_identified_only_by_the_additive_model(titanic):
    def crew_child(right):
        return readings.Prediction(
            fit(f"survived ~ {right}", titanic), {"class": "crew", "age": "child"}
        ).quantity

    assert crew_child("class + age").is_identified
    assert not crew_child("class * age").is_identified


def test_a_prediction_is_centred_on_the_mean_of_the_data(penguins):
    centred, plain = (fit(f"mass ~ sex * {x}", penguins) for x in ("center(flipper)", "flipper"))
    at = {"sex": "male", "flipper": 190}
    assert readings.Prediction(centred, at).value == approx(readings.Prediction(plain, at).value)
