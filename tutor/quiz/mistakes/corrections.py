"""Each known mistake in a learner's words, with its correction, apart from any one question's data."""

from typing import NamedTuple


class Correction(NamedTuple):
    mistake: str
    remedy: str = ""


CORRECTIONS = {
    "intercept-is-overall-mean": Correction(
        "Giving the sample mean for the intercept",
        "The intercept is the prediction where every other column is 0: with dummies, the baseline's.",
    ),
    "sign-reversed": Correction(
        "Taking a gap the wrong way round", "Subtract the baseline from the named group, in that order."
    ),
    "wrong-baseline": Correction(
        "Measuring from the wrong baseline", "The baseline is the level with no coefficient of its own."
    ),
    "level-for-gap": Correction(
        "Giving a group's own mean for a gap", "A dummy's coefficient is a distance from the baseline."
    ),
    "gap-from-overall-mean": Correction(
        "Measuring a gap from the average of everyone", "Dummy coding compares a group with the baseline."
    ),
    "coded-one-two": Correction(
        "Coding the groups 1 and 2", "The intercept sits at code 0, which dummy coding gives the baseline."
    ),
    "versus-everyone-else": Correction(
        "Comparing a group with all the rest",
        "The other groups have their own dummies, so only the baseline is left to compare with.",
    ),
    "codes-as-quantities": Correction(
        "Treating labels as quantities",
        "One column of numbers forces the means onto a line. A factor lets each level have its own.",
    ),
    "forgot-intercept": Correction(
        "Leaving the intercept out of a prediction",
        "Start at the intercept, and add every term that is switched on.",
    ),
    "non-baseline-pair": Correction(
        "Misreading the gap between two levels that are not the baseline",
        "Subtract one coefficient from the other, so that the baseline cancels.",
    ),
    "relevel-changes-fit": Correction(
        "Misjudging what a new baseline changes",
        "The fit stays the same, and every gap is measured afresh from the new baseline.",
    ),
    "one-dummy-per-level": Correction(
        "Counting a column for every level", "A full set of dummies adds up to the intercept, so one goes."
    ),
    "no-intercept-is-new-model": Correction(
        "Misreading a model with no intercept", "It is the same fit, and its coefficients are group means."
    ),
    "wrong-centre": Correction(
        "Mixing up the sample mean and the mean of group means",
        "Effect coding counts each group once. Weighted effect coding counts each row once.",
    ),
    "effect-code-is-full-gap": Correction(
        "Mixing up an effect-coded coefficient and a whole gap",
        "A deviation is measured from the centre: with two groups, it is half the gap.",
    ),
    "omitted-effect": Correction(
        "Misjudging the omitted level's deviation",
        "The deviations sum to zero; under weighted coding, once each is multiplied by its group's size.",
    ),
    "weight-ratio-inverted": Correction(
        "Giving the omitted level the wrong weighted code",
        "It is minus the column's own group size over the omitted group's, so the column sums to zero.",
    ),
    "codes-are-weights": Correction(
        "Mixing up codes and comparison weights", "Each table is the inverse of the other."
    ),
    "residual-from-wrong-place": Correction(
        "Taking a residual from the wrong place",
        "It is the observed value minus this model's prediction for that row.",
    ),
    "observed-for-fitted": Correction(
        "Giving an observed mean for a prediction", "An additive model need not hit any cell's mean."
    ),
    "raw-for-adjusted": Correction(
        "Mixing up the raw gap and the adjusted one",
        "With controls, a coefficient compares groups at equal values of them.",
    ),
    "residualise-y-only": Correction(
        "Taking the controls out of the outcome alone", "They must come out of the predictor too."
    ),
    "bias-sign": Correction(
        "Adjusting a gap in the wrong direction",
        "The raw gap is the adjusted gap plus the part that travels with the control.",
    ),
    "fwl-standard-error": Correction(
        "Trusting the short regression's standard error",
        "It forgets the degrees of freedom that the controls spent.",
    ),
    "wrong-stratum-weights": Correction(
        "Averaging the gaps of strata with the wrong weights",
        "Least squares favours strata that are large and evenly split.",
    ),
    "pooled-standard-error": Correction(
        "Giving the classical standard error for a robust one",
        "A small, variable group is measured less precisely than pooling suggests.",
    ),
    "lower-term-is-average": Correction(
        "Reading a lower term as an average gap",
        "Beside a product term, it is the gap only where the other variable is at its baseline, or 0.",
    ),
    "product-is-total": Correction(
        "Reading a product term as a whole gap", "It is how much one gap differs from another."
    ),
    "term-left-out": Correction(
        "Leaving out a term", "Add every term that is switched on, the lower ones and their product."
    ),
    "gap-at-zero": Correction(
        "Reading a gap at the wrong value", "Where slopes differ the gap moves, and the printed one is at 0."
    ),
    "single-difference": Correction(
        "Stopping at one difference", "Subtract the control group's change from the treated group's."
    ),
    "three-way-misread": Correction(
        "Misreading a three-way term", "It is the difference between two differences of differences."
    ),
    "number-for-unidentified": Correction(
        "Giving a number that the data does not decide",
        'Where equally good fits disagree, the answer is "not identified".',
    ),
    "missing-label-mishandled": Correction(
        "Mishandling a missing label",
        "A missing label is not the baseline, and a level called None is not missing.",
    ),
    "covariance-ignored": Correction(
        "Ignoring what two coefficients share",
        "Both hold the baseline's noise, which cancels in their difference.",
    ),
    "stars-judge-factor": Correction(
        "Judging a factor by its stars", "Test all its columns together: F does not depend on the baseline."
    ),
    "significant-versus-not": Correction(
        "Saying that two gaps differ because only one is significant", "Test their difference directly."
    ),
    "log-points-as-percent": Correction(
        "Misreading a gap in logs as a percentage", "The percentage is 100 × (exp(b) - 1)."
    ),
    "points-as-percent": Correction(
        "Mixing up percentages and percentage points", "A gap between proportions is in percentage points."
    ),
    "adjusted-means-causal": Correction(
        "Reading a gap as an effect",
        "A regression compares groups. Only design and assumptions make that an effect.",
    ),
    "carried-error": Correction(
        "Building on an earlier wrong number", "Put the earlier answer right before you use it."
    ),
}


def correction_of(name: str) -> Correction:
    """Progress may hold a name that this version of the tutor does not know."""
    return CORRECTIONS.get(name) or Correction(name.replace("-", " ").capitalize())
