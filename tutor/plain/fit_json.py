"""`tutor fit --json`. docs/formulas.md describes each field."""

import json
from typing import TypeAlias

from tutor.engine.analysis import Analysis, Estimate
from tutor.engine.comparison import cell_weights
from tutor.engine.fwl import Partialled, split_gap
from tutor.engine.inference import Covariance, FTest
from tutor.engine.meaning import meaning
from tutor.engine.model import Model
from tutor.engine.variables import Factor

MOST_WEIGHTED_CELLS = 100

_Object: TypeAlias = dict[str, object]


def to_json(analysis: Analysis) -> str:
    model = analysis.model
    document: _Object = {
        "formula": str(model),
        "n": model.n,
        "dropped": model.dropped,
        "missing": dict(model.frame.missing),
        "rank": model.rank,
        "df": model.df,
        "sse": model.sse,
        "sst": model.sst,
        "r2": model.r2,
        "se_kind": analysis.spread and analysis.spread.kind,
        "factors": [_factor(model, factor) for factor in model.factors],
        "dependencies": model.dependencies,
        "coefficients": [_coefficient(model, *pair) for pair in enumerate(analysis.coefficients)],
        "terms": [{"name": name, **_f_test(test)} for name, test in analysis.terms],
    }
    if analysis.combinations:
        document["tests"] = [*map(_estimate, analysis.combinations)]
    if analysis.against:
        other, test = analysis.against
        document["against"] = {"formula": str(other), "sse": other.sse, **_f_test(test)}
    if analysis.fwl:
        document["fwl"] = _fwl(analysis.fwl, analysis.robust)
    return json.dumps(document, allow_nan=False)


def _factor(model: Model, factor: Factor) -> _Object:
    coding = model.design.coding_in_use(factor)
    return {
        "name": factor.name,
        "coding": coding and coding.name,
        "base": None if coding is None or coding.base is None else factor.levels[coding.base],
        "sizes": dict(zip(factor.levels, map(int, factor.sizes), strict=True)),
    }


def _estimate(estimate: Estimate) -> _Object:
    test = estimate.test
    return {
        "name": estimate.name,
        "estimate": estimate.value,
        "identified": estimate.is_identified,
        "se": test and test.se,
        "t": test and test.t,
        "p": test and test.p,
        "ci": test and test.interval(),
    }


def _coefficient(model: Model, column: int, estimate: Estimate) -> _Object:
    fields = {**_estimate(estimate), "meaning": meaning(model, column)}
    if not model.measures and len(groups := model.groups) <= MOST_WEIGHTED_CELLS:
        found = cell_weights(model, model.unit(column))
        fields["weights"] = [
            {"cell": groups.where(group), "weight": float(f"{weight:.14g}")}
            for group, weight in enumerate(found.weights)
        ]
        if model.constraints:
            fields["constant"] = found.constant
    if model.solution.omitted[column]:
        fields |= dict.fromkeys(fields.keys() - {"name", "identified", "meaning"})
    return fields


def _f_test(test: FTest) -> _Object:
    return {"squares": test.squares, "df": [test.columns, test.df], "f": test.f, "p": test.p}


def _fwl(found: Partialled, robust: Covariance | None) -> _Object:
    split = split_gap(found.model, found.column)
    return {
        "name": found.name,
        "slope": found.slope,
        "se": robust.test(found.model.unit(found.column)).se if robust else found.se,
        "naive_se": None if robust else found.naive_se,
        "raw": split and split.raw,
        "carried": split and {route.name: route.carried for route in split.routes},
        "x_residuals": found.x_residuals.tolist(),
        "y_residuals": found.y_residuals.tolist(),
    }
