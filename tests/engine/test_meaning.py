"""The sentences. That the weights behind them give the estimates is shown in test_properties.py."""

import pytest

from tutor.engine.changes import constrain
from tutor.engine.meaning import meaning
from tutor.engine.model import fit

GENTOO, ADELIE = 'I(species == "Gentoo")', 'I(species == "Adelie")'

# The right side of a formula for mass, with any constraint, and what some of its coefficients mean.
SENTENCES = {
    "1": {"Intercept": "sample mean"},
    "species": {"Intercept": "mean for Adelie", "species[Gentoo]": "mean for Gentoo minus mean for Adelie"},
    "0 + species": {"species[Gentoo]": "mean for Gentoo"},
    "C(species, Sum)": {
        "Intercept": "mean of group means",
        "species[Adelie]": "mean for Adelie minus mean of group means",
    },
    "C(species, Weighted)": {
        "Intercept": "sample mean",
        "species[Adelie]": "mean for Adelie minus sample mean",
    },
    "C(species, Helmert)": {"species[Chinstrap]": "half of (mean for Chinstrap minus mean for Adelie)"},
    "C(species, Staircase)": {"species[Gentoo]": "mean for Gentoo minus mean for Chinstrap"},
    "C(species, Poly)": {"species[quadratic]": "quadratic trend from Adelie to Gentoo"},
    "C(species, Comparisons(u=[-1, 1/2, 1/2]))": {
        "species[u]": "average of the means for Chinstrap and Gentoo minus mean for Adelie"
    },
    "C(species, Codes(u=[-1, 1, 0], v=[0, -1, 1]))": {
        "species[v]": "mean for Gentoo minus mean of group means"
    },
    "C(cut(flipper, [180, 190, 200, 205, 210, 220]), [1, 2, 4, 5, 6, 7, 9]) + sex": {
        "Intercept": "prediction where every other column is 0",
        "flipper[1]": "slope on its column, at equal values of the other columns",
        "sex[male]": "male minus female, at equal flipper bin",
    },
    "species + sex + log(flipper)": {
        "Intercept": "prediction for Adelie & female at log(flipper) = 0",
        "sex[male]": "male minus female, at equal species and flipper",
    },
    "species * sex": {
        "sex[male]": "mean for male minus mean for female, among Adelie",
        "species[Gentoo]:sex[male]": "(Gentoo - Adelie) gap for male minus the same for female",
    },
    "species/sex": {"species[Gentoo]:sex[male]": "mean for male minus mean for female, among Gentoo"},
    "C(species, Sum) * C(sex, Sum)": {
        "Intercept": "mean of cell means",
        "sex[female]": "female minus the average over sex, averaged over species",
    },
    "C(species, Weighted) * C(sex, Weighted)": {
        "Intercept": "cell mean, averaged over species by size and over sex by size"
    },
    "C(species, Weighted) + C(sex, Weighted)": {
        "Intercept": "prediction, averaged over species by size and over sex by size,"
        " which is the sample mean"
    },
    "sex * I(bill_depth > 17) * I(bill_length > 45)": {
        "sex[male]:I(bill_depth > 17):I(bill_length > 45)": (
            "(bill_depth > 17 minus bill_depth ≤ 17) difference in the (male - female) gap"
            " for bill_length > 45 minus the same for bill_length ≤ 45"
        )
    },
    "species * center(flipper)": {
        "species[Gentoo]": "Gentoo minus Adelie at average flipper",
        "center(flipper)": "slope on flipper for Adelie",
        "species[Gentoo]:center(flipper)": "slope on flipper for Gentoo minus the same for Adelie",
    },
    "species:flipper": {"Intercept": "prediction at flipper = 0, for any species"},
    "I(flipper - 200) * bill_depth": {"bill_depth": "slope on bill_depth at flipper = 200"},
    "flipper + I(flipper^2)": {"flipper": "one term of a curve: read it together with I(flipper^2)"},
    "flipper + I(flipper * bill_depth)": {
        "flipper": "cannot change alone: read it together with I(flipper * bill_depth)"
    },
    "flipper + I(flipper > 200)": {
        "I(flipper > 200)": "flipper > 200 minus flipper ≤ 200, beyond the part due to flipper"
    },
    "I(flipper > 190) + I(flipper > 200) + sex": {
        "I(flipper > 190)": "flipper > 190 & flipper ≤ 200 minus flipper ≤ 190, at equal sex",
        "sex[male]": "male minus female, at equal flipper bin",
    },
    "cut(flipper, [200])": {"Intercept": "mean for flipper up to 200"},
    GENTOO: {GENTOO: "mean for Gentoo minus mean for not Gentoo"},
    f"{GENTOO} + {ADELIE} + flipper": {GENTOO: "Gentoo minus the baseline group, at equal flipper"},
    "species + island": {"species[Chinstrap]": "mean for Chinstrap & Dream minus mean for Adelie & Dream"},
    "species * island": {
        "species[Gentoo]": "mean for Gentoo minus mean for Adelie, among Biscoe",
        "species[Chinstrap]": "not identified: rests on omitting species[Chinstrap]:island[Dream]",
        "species[Gentoo]:island[Dream]": "not identified: its column is 0 in every row",
    },
    "C(species, OneHot) + sex": {"sex[male]": "male minus female, at equal species"},
    "C(species, OneHot) where Intercept = 3": {
        "Intercept": "fixed by the constraint, whatever the data",
        "species[Gentoo]": "mean for Gentoo minus 3",
    },
    "C(sex, OneHot) where 165*sex[female] + 168*sex[male] = 0": {
        "sex[male]": "mean for male minus sample mean"
    },
    "C(sex, OneHot) + flipper where sex[female] + sex[male] = 0": {
        "Intercept": "prediction at flipper = 0, averaged over sex",
        "sex[male]": "male minus the average over sex, at equal flipper",
    },
    "species where species[Chinstrap] = 0": {"Intercept": "mean for Adelie and Chinstrap pooled"},
}


@pytest.mark.parametrize(("right", "expected"), SENTENCES.items(), ids=SENTENCES)
def test_each_coefficient_is_put_in_the_data_s_own_words(penguins, right, expected):
    right, *equations = right.split(" where ")
    model = fit(f"mass ~ {right}", penguins)
    for equation in equations:
        model = constrain(model, equation)
    assert {name: meaning(model, model.design.find(name)) for name in expected} == expected
