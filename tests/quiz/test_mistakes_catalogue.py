"""Each rule on a known case. The expected values were worked out in R, or by hand."""

from functools import cache
from pathlib import Path

import pytest

from tutor.course.functions import numbers as n
from tutor.course.functions.models import fit, rebase, recode, reverse
from tutor.course.functions.numbers import coef, intercept, mean, predict
from tutor.engine.table import Table
from tutor.files.read import read_table
from tutor.quiz.mistakes.catalogue import rules
from tutor.quiz.mistakes.diagnosis import wrong_values

FOUR_ROWS = Table.of({"d": [0, 0, 1, 1], "x": [0, 1, 1, 2], "y": [10, 12, 17, 20]})
THUMBS = Table.of({"sex": ["female"] * 3 + ["male"] * 3, "mm": [56, 60, 61, 63, 64, 68]})
PAY = [22, 21.7, 21, 20.5, 21.2, 19, 18, 18.5, 17, 17.5]
SNOW = Table.of(
    {
        "firm": ["other", "other", "Lambeth", "Lambeth"],
        "after": [0, 1, 0, 1],
        "deaths": [134.9, 146.6, 130.1, 84.9],
    }
)


@cache
def data(name):
    return read_table(Path(__file__).parents[2] / "lessons" / "data" / f"{name}.csv")


def only(name, column, *levels):
    table = data(name)
    return table.take([table.column(column).cell(row) in levels for row in range(len(table))])


def mass(right):
    return fit(f"mass ~ {right}", data("penguins"))


def titanic(right):
    return fit(f"survived ~ {right}", data("titanic"))


def salaries(men, coding):
    return fit(f"pay ~ C(sex, {coding})", Table.of({"sex": ["m"] * men + ["f"] * (10 - men), "pay": PAY}))


def four_rows(right="d + x"):
    return fit(f"y ~ {right}", FOUR_ROWS)


def gap(m, factor, plus, minus, **at):
    return predict(m, **{factor: plus}, **at) - predict(m, **{factor: minus}, **at)


def chinstrap(right="species"):
    return coef(mass(right), "species[Chinstrap]")


def gentoo(right="species"):
    return coef(mass(right), "species[Gentoo]")


def gentoo_minus_chinstrap():
    return coef(m := mass("species"), "species[Gentoo]") - coef(m, "species[Chinstrap]")


def se_of_gentoo_minus_chinstrap():
    difference = gentoo_minus_chinstrap()
    return n.se(difference.models[0], difference)


def women(right):
    return coef(rebase(titanic(right), sex="male"), "sex[female]")


def three_way():
    m = fit(
        'survived ~ C(class, Treatment("third")) * sex * age', only("titanic", "class", "second", "third")
    )
    return coef(m, "class[second]:sex[male]:age[child]")


def anes():
    return fit('placement ~ C(education, Treatment("grade school"))', data("anes"))


def snow():
    return coef(rebase(fit("deaths ~ firm * after", SNOW), firm="other"), "firm[Lambeth]:after")


# rule, key, the right value, wrong values
CASES = [
    ("intercept-is-overall-mean", lambda: intercept(mass("species")), "3706.16", "4207.06"),
    ("sign-reversed", gentoo, "1386.27", "-1386.27"),
    ("wrong-baseline", lambda: intercept(mass("species")), "3706.16", "5092.44"),
    ("wrong-baseline", chinstrap, "26.92", "-1359.35"),
    ("level-for-gap", gentoo, "1386.27", "5092.44"),
    ("gap-from-overall-mean", gentoo, "1386.27", "885.38 915.21"),
    ("coded-one-two", lambda: intercept(mass("sex")), "3862.27", "3178.86"),
    ("versus-everyone-else", chinstrap, "26.92", "-595.59"),
    ("codes-as-quantities", chinstrap, "26.92", "679.16"),
    ("codes-as-quantities", lambda: n.columns(mass("species"), "species"), "2", "1"),
    ("forgot-intercept", lambda: predict(mass("species"), species="Gentoo"), "5092.44", "1386.27"),
    ("forgot-intercept", lambda: predict(mass("species"), species="Adelie"), "3706.16", "0"),
    ("non-baseline-pair", gentoo_minus_chinstrap, "1359.35", "1386.27 1413.20"),
    (
        "relevel-changes-fit",
        lambda: coef(rebase(mass("species"), species="Gentoo"), "species[Chinstrap]"),
        "-1359.35",
        "26.92 -26.92",
    ),
    ("one-dummy-per-level", lambda: n.columns(mass("species"), "species"), "2", "3"),
    ("one-dummy-per-level", lambda: n.columns(mass("species * sex"), "species:sex"), "2", "6"),
    ("one-dummy-per-level", lambda: n.df(mass("species")), "330", "329"),
    ("no-intercept-is-new-model", lambda: n.r2(mass("0 + species")), "0.6745", "0.9885"),
    ("no-intercept-is-new-model", lambda: gentoo("0 + species"), "5092.44", "1386.27"),
    ("wrong-centre", lambda: intercept(mass("C(species, Sum)")), "4177.23", "4207.06"),
    ("wrong-centre", lambda: intercept(mass("C(species, Weighted)")), "4207.06", "4177.23"),
    ("wrong-centre", lambda: coef(salaries(6, "Sum('f')"), "sex[m]"), "1.575", "1.26"),
    ("effect-code-is-full-gap", lambda: coef(salaries(5, "Sum('f')"), "sex[m]"), "1.64", "3.28"),
    (
        "effect-code-is-full-gap",
        lambda: coef(recode(snow().models[0], firm="Sum", after="Sum(0)"), "firm[Lambeth]:after[1]"),
        "-14.225",
        "-56.9",
    ),
    (
        "omitted-effect",
        lambda: n.effect(mass("C(species, Weighted)"), species="Gentoo"),
        "885.38",
        "974.86 -974.86 0",
    ),
    (
        "weight-ratio-inverted",
        lambda: n.code(salaries(6, "Weighted('f')"), "sex[m]", sex="f"),
        "-1.5",
        "-0.667 -1",
    ),
    (
        "codes-are-weights",
        lambda: coef(mass("C(species, Comparisons(c=[-1, 1, 0], g=[-1, 0, 1]))"), "species[c]"),
        "26.92",
        "-444.14",
    ),
    ("codes-are-weights", lambda: chinstrap("C(species, Diff)"), "26.92", "471.07"),
    ("codes-are-weights", lambda: chinstrap("C(species, Helmert)"), "13.46", "26.92"),
    ("residual-from-wrong-place", lambda: n.residual(fit("mm ~ sex", THUMBS), 1), "-3", "-6 3"),
    ("residual-from-wrong-place", lambda: n.sse(fit("mm ~ sex", THUMBS)), "28", "82"),
    ("residual-from-wrong-place", lambda: n.partial(four_rows(), "d", "y", 1), "0.25", "-4.75 -0.25"),
    ("observed-for-fitted", lambda: intercept(mass("species + sex")), "3372.39", "3368.84"),
    ("raw-for-adjusted", lambda: coef(mass("sex + flipper"), "sex"), "347.85", "683.41"),
    ("raw-for-adjusted", lambda: coef(mass("sex + flipper + species"), "sex"), "530.38", "683.41 347.85"),
    ("residualise-y-only", lambda: coef(mass("sex + flipper"), "sex"), "347.85", "325.20"),
    ("residualise-y-only", lambda: n.fwl_slope(four_rows(), "d"), "5", "2.5"),
    ("bias-sign", lambda: coef(four_rows(), "d"), "5", "10"),
    ("bias-sign", lambda: n.raw_gap(four_rows(), "d"), "7.5", "2.5"),
    ("bias-sign", lambda: n.raw_gap(m := four_rows(), "d") - n.carried(m, "d", "x"), "5", "10"),
    ("fwl-standard-error", lambda: n.se(four_rows(), "d"), "0.707", "0.408"),
    ("wrong-stratum-weights", lambda: women("sex + class"), "0.497", "0.575 0.540"),
    (
        "wrong-stratum-weights",
        lambda: n.stratum_weight(titanic("sex + class"), "sex", **{"class": "crew"}),
        "0.072",
        "0.402 0.25",
    ),
    (
        "pooled-standard-error",
        lambda: n.se(
            fit("visits ~ health", only("rand", "health", "poor", "excellent")), "health[poor]", "HC1"
        ),
        "0.432",
        "0.247",
    ),
    ("lower-term-is-average", lambda: chinstrap("species * sex"), "158.37", "26.92"),
    (
        "product-is-total",
        lambda: coef(mass("species * sex"), "species[Chinstrap]:sex[male]"),
        "-262.89",
        "411.76",
    ),
    (
        "term-left-out",
        lambda: gap(mass("species * sex"), "sex", "male", "female", species="Chinstrap"),
        "411.76",
        "674.66 -262.89",
    ),
    (
        "gap-at-zero",
        lambda: gap(mass("species * flipper"), "species", "Gentoo", "Adelie", flipper=205),
        "236.57",
        "-4166.12 150",
    ),
    ("gap-at-zero", lambda: gentoo("species * center(flipper)"), "150", "-4166.12"),
    ("single-difference", snow, "-56.9", "-45.2 -61.7"),
    ("three-way-misread", three_way, "0.659", "-0.479"),
    (
        "number-for-unidentified",
        lambda: predict(mass("species * island"), species="Gentoo", island="Dream"),
        "5084.14",
        "5084.14 0",
    ),
    (
        "missing-label-mishandled",
        lambda: coef(fit("mass ~ sex", data("penguins-raw")), "sex"),
        "683.41",
        "676.00",
    ),
    ("missing-label-mishandled", lambda: n.count(fit("mass ~ sex", data("penguins-raw"))), "333", "342"),
    ("covariance-ignored", se_of_gentoo_minus_chinstrap, "70.05", "88.41"),
    ("stars-judge-factor", lambda: n.f_p(anes(), "education"), "0.039", "0.155"),
    ("log-points-as-percent", lambda: n.percent(gentoo_in_logs()), "37.78", "32.05 137.78 27"),
    ("points-as-percent", lambda: n.points(women("sex")), "52.0", "245"),
    ("points-as-percent", lambda: women("sex") * 100, "52.0", "245"),
    ("points-as-percent", lambda: n.percent_of(b := women("sex"), intercept(b.models[0])), "245", "52.0 345"),
]


def gentoo_in_logs():
    return coef(fit("log(mass) ~ species", data("penguins")), "species[Gentoo]")


def to_its_decimals(text):
    return pytest.approx(float(text), abs=0.5 * 10 ** -len(text.partition(".")[2]))


def values(key, name, **roles):
    return [wrong.value for wrong in wrong_values(key, roles) if wrong.name == name]


@pytest.mark.parametrize(("name", "make", "right", "wrong"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_gives_the_known_wrong_values(name, make, right, wrong):
    key = make()
    assert key.value == to_its_decimals(right)
    for text in wrong.split():
        assert to_its_decimals(text) in values(key, name)


def test_every_rule_has_a_case_and_a_docstring_that_names_its_roles():
    assert {case[0] for case in CASES} == set(rules())
    for rule in rules().values():
        assert rule.doc and all(f"`{role}`" in rule.doc for role in rule.roles)


def test_a_gap_gets_the_same_wrong_values_however_it_is_spelt():
    m = mass("species")
    spellings = [
        coef(m, "species[Gentoo]") - coef(m, "species[Chinstrap]"),
        gap(m, "species", "Gentoo", "Chinstrap"),
        mean(m, species="Gentoo") - mean(m, species="Chinstrap"),
        mean(m, species="Gentoo") - intercept(m) - coef(m, "species[Chinstrap]"),
    ]
    found = {
        tuple((one.name, round(one.value, 6), one.equals) for one in wrong_values(key, {}))
        for key in spellings
    }
    assert len(found) == 1 and len(found.pop()) > 5


def test_a_difference_in_differences_is_recognised_in_four_means():
    m = fit("deaths ~ firm * after", SNOW)
    treated, other = (
        mean(m, firm=firm, after=1) - mean(m, firm=firm, after=0) for firm in ("Lambeth", "other")
    )
    assert sorted(values(treated - other, "single-difference")) == pytest.approx([-61.7, -45.2, -4.8, 11.7])


def test_the_treated_role_puts_its_rule_first_and_names_the_group():
    first = wrong_values(snow(), {"treated": "Lambeth"})[0]
    assert first.name == "single-difference" and "Lambeth" in first.pointer


def test_the_control_role_brings_in_a_control_that_the_model_lacks():
    raw = coef(four_rows("d"), "d")
    assert values(raw, "bias-sign") == []
    assert values(raw, "bias-sign", control="x") == pytest.approx([2.5])


def test_the_contrast_role_turns_a_plain_gap_into_stated_weights():
    assert values(chinstrap(), "codes-are-weights") == []
    assert values(chinstrap(), "codes-are-weights", contrast="species") == [to_its_decimals("-444.14")]


def test_a_reversed_column_of_zeros_and_ones_remembers_its_old_coefficients():
    swapped = reverse(four_rows("d"), "d")
    assert values(intercept(swapped), "wrong-baseline") == pytest.approx([11])
    assert values(coef(swapped, "d"), "relevel-changes-fit") == pytest.approx([7.5])


def test_two_predictions_that_differ_in_two_ways_are_each_a_level():
    m = four_rows()
    key = predict(m, d=1, x=2) - predict(m, d=0, x=0)
    assert values(key, "level-for-gap") == pytest.approx([19.75, 9.75])
    assert values(key, "term-left-out") == pytest.approx([5])
    along_the_line = predict(m, d=0, x=2) - predict(m, d=0, x=0)
    assert values(along_the_line, "level-for-gap") == pytest.approx([14.75, 9.75])


def test_a_new_coding_is_not_a_new_baseline():
    for coding in ("Diff", "Staircase"):
        step = coef(recode(mass("species"), species=coding), "species[Gentoo]")
        assert values(step, "relevel-changes-fit") == []
        assert values(step, "wrong-baseline") == [to_its_decimals("1386.27")]


def test_the_dummy_trap_names_the_number_that_statsmodels_prints():
    legs = fit("legs ~ C(species, OneHot)", Table.of({"species": ["cat", "human"], "legs": [4, 2]}))
    assert pytest.approx(2) in values(coef(legs, "species[cat]"), "number-for-unidentified")
    assert values(intercept(legs), "number-for-unidentified") == pytest.approx([2, 0])
    three = fit("y ~ C(g, OneHot)", Table.of({"g": ["a", "b"], "y": [9, 3]}))
    assert values(intercept(three), "number-for-unidentified") == pytest.approx([3, 4, 0])


def test_a_level_called_none_is_not_missing():
    m = fit("y ~ pet", Table.of({"pet": ["cat", "dog", "None", "None"], "y": [1, 2, 3, 5]}))
    assert values(n.count(m), "missing-label-mishandled") == [2]


def test_a_wrong_gap_turned_into_a_percentage_is_still_named():
    assert values(n.percent(gentoo_in_logs()), "sign-reversed") == [to_its_decimals("-27")]
