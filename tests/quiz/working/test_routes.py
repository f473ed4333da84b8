"""The route that a solution takes, on examples whose numbers are known by hand or from R."""

from pathlib import Path

import numpy as np
import pytest

from tutor.engine import readings
from tutor.engine.changes import constrain, rebase, recode, reverse
from tutor.engine.model import Model, fit
from tutor.engine.percentages import LogPercent
from tutor.engine.quantity import Quantity
from tutor.engine.readings import Effect
from tutor.engine.table import Labels, Numbers, Table
from tutor.files.read import read_table
from tutor.quiz.working.solution import hints_for, work_out

PUPILS = Table.of({"group": ["control"] * 3 + ["tutored"] * 2, "score": [20, 22, 24, 23, 29]})
CONTROL = Table.of({"D": [0, 0, 1, 1], "X": [0, 1, 1, 2], "Y": [10, 12, 17, 20]})
LEGS = Table.of({"species": ["cat", "human"], "legs": [4, 2]})


@pytest.fixture(scope="module")
def penguins():
    return read_table(Path(__file__).parents[3] / "lessons" / "data" / "penguins.csv")


def coef(model, name="Intercept"):
    return readings.Coefficient(model, name).quantity


def solution(key, *shown, models=()):
    return " ".join(" ".join(work_out(key, shown, 2, models).lines).split())


def accepts(key, shown, value, decimals=2, models=()):
    results = work_out(key, shown, decimals, models).from_rounded
    return any(abs(value - one) <= 0.5 * 10.0**-decimals for one in results)


def test_from_rows_each_mean_is_written_out():
    text = solution(coef(fit("score ~ group", PUPILS), "group"), "table")
    assert "(20 + 22 + 24) / 3 = 22" in text
    assert "(23 + 29) / 2 = 26" in text
    assert text.endswith("26 - 22 = 4")


def test_hints_step_from_the_idea_to_the_numbers_to_the_expression():
    idea, numbers, expression = hints_for(coef(fit("score ~ group", PUPILS), "group"), ["cells"])
    assert "gap" in idea
    assert numbers == "You need the mean for tutored and the mean for control, from the table of means."
    assert expression == "Work out 26 - 22."


def test_a_key_on_the_screen_is_pointed_to():
    hints = hints_for(coef(fit("score ~ group", PUPILS)), ["cells"])
    assert hints[-1] == "Look for the mean for control in the table of means."


def test_an_expression_that_holds_the_key_by_coincidence_is_put_in_words():
    hints = hints_for(coef(fit("legs ~ species", LEGS), "species"), ["cells"])
    assert hints[-1] == "Work out: mean for human - mean for cat."


def test_a_reversed_intercept_is_the_sum_of_the_old_coefficients():
    assert solution(coef(reverse(fit("score ~ group", PUPILS), "group")), "equation").endswith("22 + 4 = 26")


def test_a_reversed_column_of_zeros_and_ones_is_translated_too():
    assert solution(coef(reverse(fit("Y ~ D + X", CONTROL), "D")), "equation").endswith("9.75 + 5 = 14.75")


def test_a_new_baseline_subtracts_old_coefficients(penguins):
    key = coef(rebase(fit("mass ~ species", penguins), "species", "Gentoo"), "species[Chinstrap]")
    assert solution(key, "coefficients").endswith("26.92 - 1386.27 = -1359.35")


def test_the_model_on_the_screen_need_not_be_the_origin():
    shown, asked = fit("score ~ 0 + group", PUPILS), fit("score ~ group", PUPILS)
    assert solution(coef(asked, "group"), "coefficients", models=[shown]).endswith("26 - 22 = 4")


def test_centring_moves_the_intercept_by_the_slope_times_the_mean():
    shown, asked = fit("Y ~ D + X", CONTROL), fit("Y ~ D + center(X)", CONTROL)
    assert solution(coef(asked), "coefficients", models=[shown]).endswith("9.75 + 2.5 = 12.25")


def test_a_model_with_another_fit_is_not_translated():
    shown, asked = fit("Y ~ X", CONTROL), fit("Y ~ D", CONTROL)
    assert "old" not in solution(coef(asked, "D"), "coefficients", models=[shown])


def test_an_adjusted_coefficient_on_a_few_rows_is_worked_by_fwl():
    text = solution(coef(fit("Y ~ D + X", CONTROL), "D"), "table")
    assert "0, -0.5, 0.5, 0" in text
    assert "0.25, -2.75, 2.25, 0.25" in text
    assert text.endswith("2.5 / 0.5 = 5")


def test_a_product_term_is_a_gap_minus_a_gap(penguins):
    text = solution(coef(fit("mass ~ species * sex", penguins), "species[Chinstrap]:sex[male]"), "cells")
    assert "gap for male - gap for female" in text
    assert text.endswith("= -262.89")


def test_a_product_with_a_number_is_a_slope_minus_a_slope(penguins):
    key = coef(fit("mass ~ sex * flipper", penguins), "sex[male]:flipper")
    assert "slope for male - slope for female" in solution(key, "plot")


def test_a_constraint_enters_the_sum():
    key = coef(constrain(fit("legs ~ C(species, OneHot)", LEGS), "Intercept = 7"), "species[human]")
    assert solution(key, "cells").endswith("2 - 7 = -5")


def test_the_trap_is_shown_by_two_equally_good_fits():
    key = coef(fit("legs ~ C(species, OneHot)", LEGS))
    text = solution(key, "design")
    assert "Intercept = species[cat] + species[human]" in text
    assert "from 2 to 3" in text
    assert text.endswith("not identified.")
    assert work_out(key, [], 2).from_rounded == ()
    assert not any("identified" in hint for hint in hints_for(key, ["design"]))


def test_a_bare_number_has_no_hints_and_one_line():
    assert hints_for(Quantity(1.5), ["table"]) == []
    assert work_out(Quantity(1.5), ["table"], 2).lines == ("The answer is 1.50.",)


def test_rounded_coefficients_give_an_accepted_answer(penguins):
    key = readings.Prediction(fit("mass ~ species", penguins), {"species": "Gentoo"}).quantity
    assert accepts(key, ["coefficients"], 3706.16 + 1386.27)
    assert not accepts(key, ["cells"], 3706.16 + 1386.27)


def test_rounded_codes_give_an_accepted_answer(penguins):
    model = recode(fit("mass ~ species", penguins), "species", "Weighted")
    key = readings.Prediction(model, {"species": "Gentoo"}).quantity
    assert accepts(key, ["coefficients", "codes"], 4207.06 + 1.23 * 500.89 + 4 / 7 * 473.97)


def test_the_wrong_average_is_not_accepted_though_it_is_within_one_percent(penguins):
    key = coef(recode(fit("mass ~ species", penguins), "species", "Sum"))
    assert all(abs(one - 4177.23) < 0.02 for one in work_out(key, ["cells", "coefficients"], 2).from_rounded)


def test_rounding_is_no_way_round_the_precision_asked_for():
    table = Table.of({"g": list("aaabbb"), "y": [1, 1, 2, 4, 4, 6]})
    assert not accepts(coef(fit("y ~ g", table), "g"), ["table"], 4.67 - 1.33, decimals=4)


def test_large_data_are_worked_without_going_back_to_the_rows(monkeypatch):
    random, n = np.random.default_rng(0), 20_000
    columns = {name: Numbers(random.normal(size=n)) for name in "xy"}
    model = fit("y ~ g + x", Table({**columns, "g": Labels(random.integers(0, 3, n), ("a", "b", "c"))}))
    keys = [coef(model), coef(model, "g[b]"), coef(rebase(model, "g", "c"), "g[a]")]
    keys += [readings.RSquared(model).quantity, readings.Mean(model, {"g": "a"}).quantity]
    keys += [readings.TStatistic(model, keys[1], "HC1").quantity]
    for reader in ("times", "design_rows"):
        monkeypatch.delattr(Model, reader)
    for key in keys:
        for shown in ("table", "rows", "cells", "coefficients", "fwl"):
            assert len(work_out(key, [shown], 2).lines) <= 10


def test_a_robust_error_of_a_gap_is_worked_from_each_groups_variance():
    model = fit("score ~ group", PUPILS)
    key = readings.StandardError(model, coef(model, "group"), "HC2").quantity
    assert solution(key, "cells").endswith("sqrt(4 / 3 + 18 / 2) = 3.21")


def test_f_for_one_column_is_worked_from_the_printed_t():
    key = readings.FStatistic(fit("score ~ group", PUPILS), "group").quantity
    assert "F is t squared" in solution(key, "coefficients")
    assert "t squared" not in solution(key, "anova")


def test_an_empty_cell_is_not_said_to_be_predicted_by_its_own_mean():
    model = fit("y ~ g + h", Table.of({"g": ["a", "a", "b"], "h": ["u", "v", "u"], "y": [26, 18, 24]}))
    empty, full = (readings.Prediction(model, {"g": "b", "h": h}).quantity for h in "vu")
    assert "no rows" in hints_for(empty, ["cells"])[0]
    assert solution(empty, "cells").endswith("= 16")
    assert "own mean" in hints_for(full, ["cells"])[0]


def test_each_order_of_product_term_has_its_own_idea(penguins):
    model = fit("mass ~ species * sex * flipper", penguins)
    two_way, three_way = (coef(model, f"species[Gentoo]:sex[male]{more}") for more in ("", ":flipper"))
    assert hints_for(three_way, ["table"])[0].startswith("A three-way term")
    assert hints_for(two_way, ["table"])[0].endswith("any third one's columns are zero.")


def test_a_lower_term_plus_its_product_has_one_idea(penguins):
    model = fit("mass ~ species * sex", penguins)
    key = coef(model, "sex[male]") + coef(model, "species[Gentoo]:sex[male]")
    assert "To read it elsewhere" in hints_for(key, ["coefficients"])[0]


def test_a_sum_across_models_does_not_borrow_the_idea_of_one_piece():
    key = coef(fit("Y ~ D + X", CONTROL), "X") - coef(fit("Y ~ X", CONTROL), "X")
    assert hints_for(key, ["table"])[0].startswith("The pieces come from different models.")


def test_a_percentage_names_its_coefficients_and_brackets_them_once(penguins):
    model = fit("log(mass) ~ species", penguins)
    _, numbers, expression = hints_for(
        LogPercent(model, coef(model, "species[Gentoo]") * -1).quantity, ["coefficients"]
    )
    assert "the coefficient on species[Gentoo]" in numbers
    assert expression == "Work out 100 × (exp(-0.320) - 1)."


def test_a_gap_in_the_trap_is_not_said_to_move_one_column_alone():
    model = fit("legs ~ C(species, OneHot)", LEGS)
    idea = hints_for(coef(model, "species[cat]") - coef(model, "species[human]"), ["printout"])[0]
    assert "equally good fits" in idea and "stay put" not in idea


@pytest.mark.parametrize("shown", ["coefficients", "cells"])
def test_a_level_has_a_deviation_and_not_an_effect(penguins, shown):
    key = Effect(fit("mass ~ C(species, Sum)", penguins), {"species": "Gentoo"}).quantity
    text = " ".join([*hints_for(key, [shown]), solution(key, shown)])
    assert "deviation" in text and "effect" not in text


def test_weights_are_named_only_in_the_standard_error_of_an_estimate_that_has_them():
    gap, half = (fit(f"score ~ {term}", PUPILS) for term in ("group", "C(group, Sum)"))
    plain, weighted = (
        hints_for(readings.StandardError(model, coef(model, model.names[1])).quantity, ["cells"])[1]
        for model in (gap, half)
    )
    assert "weight" not in plain and "weight squared" in weighted


def test_a_count_of_columns_speaks_of_a_full_set_of_dummies_only_where_there_is_one():
    usual, full = (
        hints_for(readings.ColumnCount(fit(formula, PUPILS)).quantity, ["cells"])[0]
        for formula in ("score ~ group", "score ~ 0 + group")
    )
    assert "one column fewer" in usual and "keeps all" in full


def test_means_that_are_given_are_not_said_to_need_adding_up():
    model = fit("score ~ group", PUPILS)
    tutored, control = (readings.Mean(model, {"group": one}).quantity for one in ("tutored", "control"))
    assert "are given" in hints_for(tutored - control, ["cells"])[0]
