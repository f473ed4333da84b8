"""What holds for every rule, on every kind of key."""

import subprocess
import sys
import textwrap
from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.course.functions import numbers as n
from tutor.course.functions.models import fit, rebase, reverse
from tutor.engine import frame
from tutor.engine.changes import constrain
from tutor.engine.numbers import show
from tutor.engine.quantity import Quantity
from tutor.engine.table import Table
from tutor.errors import TutorError
from tutor.quiz.mistakes.diagnosis import WrongValue, explain, wrong_values

CODINGS = ("Sum", "Weighted", "Simple", "Helmert", "Diff", "Staircase", "Poly", "OneHot")
RIGHT_SIDES = [
    *("1", "x", "d", "g", "h", "0 + g", "0 + g + x", "0 + g:h", "0 + x", "g + h", "d + x", "g + h + x"),
    *("g * h", "g * x", "g / x", "d * h", "g * center(x)", "h * log(x)", "g * h + x", "g * h * d"),
    *("d * h * x", "h + x + I(x^2)", "I(g == 'b') + I(g == 'c')", "cut(x, [4, 6])", "C(g, [[1], [2], [4]])"),
    *(f"C({factor}, {coding})" for coding in CODINGS for factor in "gh"),
    *("C(g, Sum) * C(h, Sum)", "C(d, Sum) * C(h, Sum)", "C(g, Weighted) + C(h, Weighted)", "C(g, Sum) + x"),
    *("C(g, Weighted) + center(x)", "C(g, Comparisons(one=[-1, 1/2, 1/2]))"),
    "C(g, Codes(a=[-1, 1, 0], b=[-1, 0, 1]))",
]
HERE = {"g": "c", "h": "v", "d": 1.0, "x": 3.0}


def random_table(seed, rows=211, levels="abc", whole=False):
    """Unbalanced and noisy, so that nothing is equal by chance; or, if `whole`, so that much is."""
    rng = np.random.default_rng(seed)
    shares = np.arange(2, len(levels) + 2)
    return Table.of(
        {
            "g": rng.choice(list(levels), rows, p=shares / shares.sum()).tolist(),
            "h": rng.choice(["u", "v"], rows, p=[0.35, 0.65]).tolist(),
            "d": (rng.random(rows) < 0.4).astype(float).tolist(),
            "x": (rng.integers(1, 4, rows) if whole else rng.uniform(1, 9, rows)).tolist(),
            "y": (rng.integers(0, 2, rows) if whole else rng.normal(50, 9, rows)).tolist(),
        }
    )


def keys_of(m):
    """Every kind of key that the model has."""

    def change(read, name, other, **at):
        return read(m, **at) - read(m, **{**at, name: other})

    cell = {name: HERE[name] for name in m.formula.columns if name in "ghd"}
    makers = [partial(read, m) for read in (n.mean, n.count, n.sse, n.r2, n.df, n.rank, n.columns)]
    makers += [partial(n.predict, m, **HERE), partial(n.mean, m, **cell), partial(n.residual, m, 2)]
    for name, other in (("g", "a"), ("g", "b"), ("h", "u"), ("d", 0.0), ("x", 5.0)):
        if name in m.formula.columns:
            makers += [
                partial(change, n.predict, name, other, **HERE),
                partial(change, n.mean, name, other, **cell),
            ]
            makers += [partial(read, m, name) for read in (n.f, n.f_p, n.columns)]
            makers += [
                partial(n.effect, m, **{name: HERE[name]}),
                lambda a=name, b=other: n.se(m, change(n.predict, a, b, **HERE)),
            ]
    for name in dict.fromkeys([*m.names[:3], m.names[-1]]):
        makers += [
            partial(read, m, name) for read in (n.coef, n.se, n.t, n.low, n.raw_gap, n.carried, n.fwl_slope)
        ]
        makers += [
            partial(n.se, m, name, "HC1"),
            partial(n.code, m, name, **HERE),
            partial(n.partial, m, name, "y", 1),
        ]
        makers += [lambda name=name: n.points(n.coef(m, name))]
    for make in makers:
        with suppress(TutorError):
            yield make()


@pytest.mark.parametrize("right", RIGHT_SIDES)
def test_on_irregular_data_no_mistake_gives_the_key_and_all_feedback_fits(right):
    for key in keys_of(fit(f"y ~ {right}", random_table(1))):
        found = wrong_values(key, {})
        for wrong in found:
            if key.is_identified and abs(key.value) > 1e-9:
                assert wrong.value != pytest.approx(key.value, rel=1e-9), (key.name, wrong)
                assert key.value == round(key.value) or show(key.value) not in wrong.equals + wrong.pointer
            feedback = explain("-1234.56", [wrong, *found])
            assert feedback.endswith(wrong.pointer) and len(textwrap.wrap(f"✗ Not yet. {feedback}", 76)) <= 4


def test_changed_and_constrained_models_have_no_mistake_that_must_give_the_key():
    table = random_table(2)
    for m in (
        reverse(fit("y ~ d * h + x", table), "d"),
        reverse(fit("y ~ I(x > 5) + g", table), "I(x > 5)"),
        reverse(fit("y ~ C(h, Sum)", table), "h"),
        rebase(fit("y ~ g * h", table), g="c"),
        rebase(fit("y ~ g + h", table), g="b"),
        constrain(fit("y ~ C(g, OneHot)", table), "g[a] + g[b] + g[c] = 0"),
        constrain(fit("y ~ C(g, OneHot)", table), "Intercept = 3"),
        constrain(fit("y ~ g + x", table), "g[b] = g[c]"),
    ):
        for key in keys_of(m):
            for wrong in wrong_values(key, {}) if key.is_identified and abs(key.value) > 1e-9 else ():
                assert wrong.value != pytest.approx(key.value, rel=1e-9), (str(m), key.name, wrong)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.sampled_from(RIGHT_SIDES), st.integers(0, 999), st.integers(2, 12), st.sampled_from(["g", "x", "none"])
)
def test_tiny_tables_with_empty_cells_and_odd_roles_raise_nothing(right, seed, rows, role):
    keys = []
    with suppress(TutorError):  # a factor may be left with one level
        keys = list(keys_of(fit(f"y ~ {right}", random_table(seed, rows, whole=True))))
    for key in keys:
        found = wrong_values(key, dict.fromkeys(["contrast", "control", "treated"], role))
        assert all(np.isfinite(wrong.value) for wrong in found)


def test_a_value_that_hits_the_key_by_chance_is_kept_so_that_the_draw_can_be_refused():
    balanced = fit("y ~ C(g, Sum)", Table.of({"g": ["a", "a", "b", "b"], "y": [1, 3, 6, 8]}))
    hits = {
        wrong.name for wrong in wrong_values(n.intercept(balanced), {}) if wrong.value == pytest.approx(4.5)
    }
    assert hits == {"wrong-centre", "intercept-is-overall-mean"}


def test_a_bare_number_has_no_known_mistakes():
    assert wrong_values(Quantity(3.0), {}) == ()


def test_the_rules_refit_from_the_cells_and_never_reduce_the_rows_again(monkeypatch):
    table = random_table(3)
    m, swapped = fit("y ~ g * h + x", table), reverse(fit("y ~ d + g + x", table), "d")
    keys = [n.coef(model, name) for model in (m, swapped) for name in model.names]
    keys += [n.mean(m, g="b") - n.mean(m, g="c"), n.se(swapped, "d"), n.f_p(swapped, "g")]
    monkeypatch.setattr(frame, "reduce_rows", None)
    assert all(wrong_values(key, {}) for key in keys)


def test_a_factor_with_many_levels_gets_few_wrong_values():
    m = fit("y ~ g + x", random_table(4, 3000, [f"l{index:03}" for index in range(100)]))
    assert 4 <= len(wrong_values(n.coef(m, "g[l050]"), {})) <= 16


def test_feedback_says_what_the_number_is_and_points_the_way():
    m = fit("units ~ shift", Table.of({"shift": ["day"] * 3 + ["night"] * 2, "units": [18, 21, 27, 27, 31]}))
    matches = [one for one in wrong_values(n.intercept(reverse(m, "shift")), {}) if round(one.value, 2) == 22]
    assert explain("22", matches) == "22 is the intercept before the swap. Which group is coded 0 now?"


def test_where_two_rules_give_one_value_feedback_says_both():
    matches = [
        WrongValue("a", 7, "the raw gap", "Look again."),
        WrongValue("b", 7, "the mean for day", "No."),
    ]
    assert explain("7", matches) == "7 is the raw gap, and also the mean for day. Look again."


@pytest.mark.parametrize("name", ["very long name " * 40, "x" * 900])
def test_feedback_fits_whatever_the_names_and_the_reply(name):
    feedback = explain("1+" * 99 + "1", [WrongValue("a", 100, f"the mean for {name}", "Look again.")])
    assert feedback.startswith("That is the mean for") and len(textwrap.wrap(feedback, 76)) <= 4


def test_the_table_of_rules_loads_none_of_them():
    script = "import sys, tutor.quiz.mistakes.diagnosis; print([m for m in sys.modules if '.mistakes.' in m])"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert loaded.strip() == "['tutor.quiz.mistakes.catalogue', 'tutor.quiz.mistakes.diagnosis']"
