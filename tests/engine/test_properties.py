"""Identities that hold for any data, on random models with unbalanced and empty cells."""

import math
from itertools import product

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from tutor.engine.changes import constrain, rebase, recode, same_fit
from tutor.engine.codings import SCHEMES
from tutor.engine.comparison import cell_weights, comparison_of, is_of_observed_means
from tutor.engine.frame import Groups
from tutor.engine.fwl import partial_out, split_gap
from tutor.engine.inference import compare_nested, covariance, term_test
from tutor.engine.meaning import meaning
from tutor.engine.model import fit
from tutor.engine.table import Table

quickly = settings(derandomize=True, max_examples=60, deadline=None, database=None)

CODINGS = [*SCHEMES, "[[1, 0], [2, 5], [4, 1]]", "Comparisons(u=[-1, 1/2, 1/2])"]
GROUPS = ["a", "b", "c", "d", "(low + high)", "(I(z > 0) + I(z > 1))"]


@st.composite
def tables(draw, rows=(25, 60, 200)):
    rng, n = np.random.default_rng(draw(st.integers(0, 999))), draw(st.sampled_from(rows))

    def levels(names):
        return rng.permutation(
            [*names, *rng.choice(names, n - len(names), p=rng.dirichlet([6] * len(names)))]
        )

    band = levels([0, 1, 2])
    columns = {"a": levels(["p", "q", "r"]), "b": levels(["s", "t", "u"]), "c": levels(["v", "w"])}
    columns |= {"d": levels([0, 1]), "low": band == 0, "high": band == 2, "firm": levels(range(9))}
    columns |= {"x": rng.normal(5, 2, n), "w": rng.normal(size=n), "z": levels([-1, 0.5, 2])}
    columns["y"] = 10 + columns["x"] + band + rng.normal(size=n)
    return Table.of({name: values.tolist() for name, values in columns.items()})


@st.composite
def models(
    draw, names=(*GROUPS, "x", "center(w)"), operators="++**:/", starts=("", "", "0 + "), rows=(25, 200)
):
    """Sometimes singular, and then sometimes pinned by a constraint."""
    first, *others = draw(st.lists(st.sampled_from(names), min_size=1, max_size=3, unique=True))
    right = draw(st.sampled_from(starts)) + first
    for name in others:
        right += f" {draw(st.sampled_from(operators))} {name}"
    model = fit(f"y ~ {right}", draw(tables(rows)))
    for name in sorted({"a", "b"} & {first, *others}):
        model = recode(model, name, draw(st.sampled_from(CODINGS)))
    return model


@st.composite
def constrained(draw, models):
    model = draw(models)
    names = draw(st.lists(st.sampled_from(model.names), max_size=3, unique=True))
    return constrain(model, f"{' + '.join(names)} = {draw(st.sampled_from([0, 3]))}") if names else model


def places(dimension):
    if isinstance(dimension, Groups):
        return [dict(zip(dimension.factors, row, strict=True)) for row in dimension.levels]
    return [{dimension: 0.0}, {dimension: 1.0}]


def predict(model, settings):
    points = {variable: np.array([value]) for setting in settings for variable, value in setting.items()}
    return float(model.design.rows(points, 1)[0] @ model.estimates)


def cell_mean(model, settings):
    rows = np.all([f.codes == level for setting in settings for f, level in setting.items()], axis=0)
    return model.outcome.values[rows].mean()


def applied(comparison, read, controls=()):
    sides = [
        [(weight, place) for weight, place in zip(weights, places(one), strict=True) if weight]
        for one, weights in comparison.weights.items()
    ]
    return comparison.constant + sum(
        math.prod(weight for weight, _ in corner) * read([*(place for _, place in corner), *controls])
        for corner in product(*sides)
    )


@quickly
@given(constrained(models(GROUPS)))
def test_the_weights_applied_to_the_cell_means_give_the_estimate(model):
    means = [cell_mean(model, [place]) for place in places(model.groups)]
    for column, estimate in enumerate(model.estimates):
        found = cell_weights(model, model.unit(column))
        assert found.weights @ means + found.constant == approx(estimate, abs=1e-7)
        assert model.constraints or not found.constant


@quickly
@given(constrained(models()), st.randoms())
def test_a_comparison_of_predictions_gives_the_estimate_wherever_the_controls_are_held(model, random):
    for column, estimate in enumerate(model.estimates):
        assert meaning(model, column)
        if model.is_identified(column) and (comparison := comparison_of(model, column)):
            held = [
                random.choice(places(one)) if isinstance(one, Groups) else {one: random.uniform(-9, 9)}
                for one in comparison.controls
            ]
            assert applied(comparison, lambda at: predict(model, at), held) == approx(estimate, abs=1e-6)
            if is_of_observed_means(model, comparison):
                assert applied(comparison, lambda at: cell_mean(model, at)) == approx(estimate, abs=1e-6)


@quickly
@given(models(operators="+*", starts=[""], rows=[200]))
def test_every_coefficient_of_a_full_rank_model_with_its_lower_terms_is_a_comparison(model):
    assume(not model.dependencies)
    assert all(comparison_of(model, column) for column in range(len(model.names)))


@quickly
@given(models(), st.randoms())
def test_row_order_moves_no_fitted_value(model, random):
    order = np.array(random.sample(range(model.n), model.n))
    shuffled = fit(str(model.formula), model.frame.table.take(order))
    assert shuffled.fitted == approx(model.fitted[order])
    assert shuffled.solution.omitted.tolist() == model.solution.omitted.tolist()


@quickly
@given(tables(), st.sampled_from(["a", "a + b", "a * b", "a * x + c", "a * c * d"]), st.sampled_from(CODINGS))
def test_no_coding_or_baseline_moves_a_fitted_value_or_a_term_s_f(table, right, coding):
    model = fit(f"y ~ {right}", table)
    for other in (recode(model, "a", coding), rebase(model, "a", "r")):
        assert other.fitted == approx(model.fitted)
        assert same_fit(model, other)
        for one, same in zip(model.design.blocks[1:], other.design.blocks[1:], strict=True):
            assert term_test(other, same).squares == approx(term_test(model, one).squares, abs=1e-8)


@quickly
@given(models())
def test_residuals_are_orthogonal_to_every_column_and_their_squares_are_the_sse(model):
    assert model.residuals @ model.design_rows() == approx(0, abs=1e-6)
    assert model.residuals @ model.residuals == approx(model.sse)


@quickly
@given(models())
def test_a_coefficient_is_identified_if_the_other_columns_cannot_make_its_own(model):
    x = model.design_rows()
    assert np.linalg.matrix_rank(x) == model.rank
    for column in range(len(model.names)):
        without = x * (1 - model.unit(column))
        assert model.is_identified(column) == (np.linalg.matrix_rank(without) < model.rank)


@quickly
@given(models())
def test_frisch_waugh_lovell_equals_the_full_fit(model):
    assume(model.df)
    spread = covariance(model)
    for column in filter(model.is_identified, range(len(model.names))):
        part, estimate = partial_out(model, column), approx(model.estimates[column], abs=1e-7)
        x, y = part.x_residuals, part.y_residuals
        assert (part.slope, x @ y / (x @ x)) == (estimate, estimate)
        assert part.se == approx(spread.test(model.unit(column)).se)
        if split := split_gap(model, column):
            assert split.raw == approx(split.adjusted + split.carried, abs=1e-6)


@quickly
@given(models(rows=[200]), st.data())
def test_f_for_one_constraint_is_the_square_of_its_t(model, data):
    column = data.draw(st.integers(0, len(model.names) - 1))
    assume(model.is_identified(column))
    t = covariance(model).test(model.unit(column), -3).t
    assert compare_nested(constrain(model, f"{model.names[column]} = 3"), model).f == approx(t**2, abs=1e-6)


@quickly
@given(models(rows=[200]))
def test_statsmodels_agrees_on_designs_of_full_rank(model):
    from statsmodels.regression.linear_model import OLS

    assume(not model.dependencies)
    theirs = OLS(model.outcome.values, model.design_rows())
    options = {"classical": ("nonrobust", None), "HC1": ("HC1", None)}
    options["cluster:firm"] = ("cluster", {"groups": model.frame.table.column("firm").values.astype(int)})
    for kind, (name, more) in options.items():
        expected, spread = theirs.fit(cov_type=name, cov_kwds=more, use_t=True), covariance(model, kind)
        tests = [spread.test(model.unit(column)) for column in range(len(model.names))]
        assert [test.estimate for test in tests] == approx(expected.params, abs=1e-7)
        assume(all(test.se for test in tests))
        assert [test.p for test in tests] == approx(expected.pvalues, rel=1e-5)
        assert np.array([test.interval() for test in tests]) == approx(expected.conf_int(), abs=1e-6)
