"""Expected numbers are those of the classic examples, and R's for the penguins."""

import pytest

from tests.figures import CONTROL, LEGS, SALARIES, SHIFTS, THUMBS, real, text_of
from tutor.course.functions import tables
from tutor.course.functions.models import fit, recode, reverse
from tutor.course.tables.estimates import anova
from tutor.engine.inference import covariance
from tutor.engine.table import Table
from tutor.errors import TutorError

THUMB = fit("thumb ~ sex", THUMBS)
TRAP = fit("legs ~ C(species, OneHot)", LEGS)


def rows_of(figure, width=76):
    return text_of(figure, width).splitlines()


def test_long_data_shows_its_first_rows_and_says_how_many_there_are():
    rows = rows_of(tables.table(real("penguins"), "species", "mass"))
    assert rows[0] == "row species mass"
    assert rows[2] == "1 Adelie 3750"
    assert rows[-1] == "The first 6 of 333 rows."


def test_data_keep_the_digits_that_were_typed():
    rows = rows_of(tables.table(Table.of({"y": [19.325, None, 0.1 + 0.2]})))
    assert rows[2:] == ["1 19.325", "2 NA", "3 0.3"]


def test_a_misspelt_column_is_an_error_with_a_remedy():
    with pytest.raises(TutorError, match='Did you mean "thumb"'):
        tables.table(THUMBS, "thump")


def test_cells_give_each_size_and_mean():
    assert rows_of(tables.cells(THUMB))[2:] == ["female 3 59", "male 3 65"]


def test_two_factors_make_a_two_way_layout_that_shows_empty_cells():
    rows = rows_of(tables.cells(fit("mass ~ species * island", real("penguins"))))
    assert rows[-1] == "Gentoo 5092.44 (119) empty (0) empty (0)"


def test_an_empty_cell_has_a_fitted_value_only_if_the_model_identifies_it():
    additive, crossed = (
        rows_of(tables.cells(fit(f"mass ~ species {sign} island", real("penguins")), fitted=True))
        for sign in "+*"
    )
    assert "Gentoo Dream 0 empty 5084.14" in additive
    assert "Gentoo Dream 0 empty not identified" in crossed


def test_each_row_is_its_prediction_plus_its_residual():
    rows = rows_of(tables.rows(THUMB))
    assert rows[2] == "1 female 56 = 59 + -3 9"
    assert rows[-1] == "sum 28"
    assert rows_of(tables.rows(fit("thumb ~ 1", THUMBS)))[-1] == "sum 82"


def test_rows_keep_their_numbers_when_one_is_missing():
    rows = rows_of(tables.rows(fit("y ~ 1", Table.of({"y": [1, None, 3]}))))
    assert rows[2:4] == ["1 1 = 2 + -1 1", "3 3 = 2 + 1 1"]


def test_coefficients_come_with_their_meanings():
    assert rows_of(tables.coefficients(THUMB))[2:] == [
        "b₀ Intercept 59 mean for female",
        "b₁ sex[male] 6 mean for male minus mean for female",
    ]


def test_tests_of_a_coefficient_match_r():
    text = text_of(tables.coefficients(fit("mass ~ species", real("penguins")), se=True))
    assert "species[Chinstrap] 26.92 67.65 0.40 0.691 -106.16 160.01" in text


def test_a_trapped_model_has_no_estimates():
    text = text_of(tables.coefficients(TRAP))
    assert "Intercept not identified" in text
    assert "Intercept = species[cat] + species[human]" in text
    assert "One of many equally good fits" in text_of(tables.equation(TRAP))
    assert "singular" in text_of(tables.algebra(TRAP))


def test_the_equation_subtracts_a_negative_coefficient():
    assert text_of(tables.equation(reverse(THUMB, "sex"))) == "predicted thumb = 65 - 6 × sex[female]"


def test_equal_rows_of_the_design_collapse_with_a_count():
    rows = rows_of(tables.design(recode(fit("salary ~ sex", SALARIES), sex='Weighted("female")')))
    assert rows[1:] == ["female 4 × ⎡ 1 -3/2 ⎤", "male 6 × ⎣ 1 1 ⎦"]


def test_effect_codes_imply_a_comparison_with_the_mean_of_means():
    text = text_of(tables.codes(fit("mass ~ C(species, Sum)", real("penguins")), "species", weights=True))
    assert "Gentoo ⎣ -1 -1 ⎦" in text
    assert "Intercept ⎡ 1/3 1/3 1/3 ⎤" in text
    assert "species[Adelie] ⎢ 2/3 -1/3 -1/3 ⎥" in text


def test_the_algebra_is_in_fractions():
    assert rows_of(tables.algebra(THUMB))[1:] == [
        "Intercept ⎡ 6 3 ⎤ ⎡ 1/3 -1/3 ⎤ ⎡ 372 ⎤ ⎡ 59 ⎤",
        "sex[male] ⎣ 3 3 ⎦ ⎣ -1/3 2/3 ⎦ ⎣ 195 ⎦ ⎣ 6 ⎦",
    ]


def test_fwl_rebuilds_the_classic_example():
    text = text_of(tables.fwl(fit("y ~ x + d", CONTROL), "d"))
    for step in ("d = 0 + 0.5 × x + residual", "2.5 / 0.5 = 5", "2 0 12 -0.5 -2.75 1.375 0.25"):
        assert step in text
    assert "SE is 0.707. Step 3 alone says 0.408" in text
    assert "Raw gap 7.5 = 5 adjusted + 2.5 carried by x (2.5 × 1)" in text


def test_a_comparison_marks_only_what_changed():
    day = fit("units ~ shift", SHIFTS)
    rows = rows_of(tables.compare(day, reverse(day, "shift")))
    assert "Intercept 22 26 ◂" in rows
    assert "sum of residuals² 60 60" in rows
    assert rows[-1].startswith("Same fit")


def test_a_comparison_says_which_fits_are_the_same():
    rows = rows_of(tables.compare(THUMB, fit("thumb ~ 1", THUMBS), recode(THUMB, sex="Sum")))
    assert rows[-1] == "Same fit for A and C only."


def test_a_reversed_dummy_is_told_from_its_original():
    model = fit("y ~ d", CONTROL)
    assert "B: y ~ d, with 0 and 1 swapped" in rows_of(tables.compare(model, reverse(model, "d")))


def test_anova_splits_the_sum_of_squares():
    rows = [row for row in rows_of(tables.anova(THUMB))[1:] if "─" not in row]
    assert rows == ["sex 1 54 54 7.71 0.050", "residuals 4 28 7", "total 5 82"]


def test_a_robust_anova_has_welchs_t_squared_for_f_and_no_mean_squares():
    # Variances 2 and 12 in groups of 2 and 3: the gap of 6 has a variance of 1 + 4 under HC2.
    model = fit("y ~ g", Table.of({"g": list("aabbb"), "y": [1, 3, 6, 6, 12]}))
    table = anova(covariance(model, "HC2"))
    assert [column.heading for column in table.columns] == ["term", "df", "sum of squares", "F", "p"]
    assert [row[3].value for row in table.rows] == pytest.approx([36 / 5])


def test_anova_says_why_a_term_that_its_clusters_absorb_has_no_f():
    model = fit("y ~ g", Table.of({"g": list("aabbb"), "y": [1, 3, 6, 6, 12]}))
    assert "clusters are too few" in text_of(anova(covariance(model, "cluster:g")))
