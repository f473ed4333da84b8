"""Moves on one predictor: its baseline, its coding, whether it is a factor, and its centre."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from tutor.engine import changes
from tutor.engine.codings import MAX_POLY_LEVELS, SCHEMES, TREATMENT, find_level
from tutor.engine.formula import Predictor, label_of
from tutor.engine.model import Model
from tutor.engine.syntax import Call, Literal, Name, Node, Operation, quote
from tutor.engine.variables import OPPOSITES, Factor, Variable
from tutor.errors import TutorError, suggest
from tutor.lab.command import Command, Prompt
from tutor.lab.state import Lab

_Variable = TypeVar("_Variable", bound=Variable)
_ONE = Literal(1.0)


def baseline(lab: Lab, text: str) -> Lab:
    factors = lab.model.factors
    # A level is enough to name its factor.
    owners = [one for one in factors if _unquoted(text) in one.levels]
    factor, level = (
        (owner, text) if (owner := lab.favourite(owners)) else _named(lab, text, factors, "factor")
    )
    if factor.is_dummy:
        if level and not find_level(_unquoted(level), factor.levels):
            return lab.on(factor).moved(lab.model, f"The baseline of {factor.name} is 0 already")
        return _respelt(lab, factor, _reversed(lab.model.predictor(factor)), "0 and 1 have traded places")
    coding = lab.model.design.codings[factor]
    level = _unquoted(level) or factor.levels[((coding.base or 0) + 1) % len(factor.levels)]
    model = changes.rebase(_free(lab.model), factor.name, level)
    return lab.on(factor).moved(model, f"The {SCHEMES[coding.name].role} is {level}")


def coding(lab: Lab, text: str) -> Lab:
    factor, spelt = _named(lab, text, lab.model.factors, "factor")
    names = _codings(factor)
    if not spelt:
        now = "Treatment" if factor.is_dummy else lab.model.design.codings[factor].name
        spelt = names[(names.index(now) + 1) % len(names)] if now in names else names[0]
    aliases = {alias.lower(): name for name in SCHEMES for alias in (name, _nickname(name))}
    model = changes.recode(_free(lab.model), factor.name, aliases.get(spelt.lower(), spelt))
    title = model.design.codings[model.factor(factor.name)].title
    return lab.on(factor).moved(model, f"Now {factor.name} has {title}")


def factor(lab: Lab, text: str) -> Lab:
    variable = _only_named(lab, text, _numeric(lab), "numeric predictor")
    old = lab.model.predictor(variable)
    source = old.source if old.is_factor else _uncentred(old).source
    new = Predictor(source, is_factor=not old.is_factor, coding=TREATMENT)
    return _respelt(lab, variable, new, f"Now {new.name} is a {'factor' if new.is_factor else 'number'}")


def centre(lab: Lab, text: str) -> Lab:
    variable = _only_named(lab, text, _centrable(lab), "number")
    old = lab.model.predictor(variable)
    if (new := _uncentred(old)) != old:
        return _respelt(lab, variable, new, f"Now {new.name} is measured from 0")
    new = replace(old, source=Call(Name("center"), (old.source,)))
    return _respelt(lab, variable, new, f"Now {old.name} is measured from its mean")


def focus(lab: Lab, text: str) -> Lab:
    variables = lab.model.variables
    if not variables:
        raise TutorError("this model has no predictors", "Add one first.")
    return lab.on(
        lab.model.variable(_unquoted(text)) if text else variables[(lab.focus + 1) % len(variables)]
    )


def _named(lab: Lab, text: str, suitable: Sequence[_Variable], kind: str) -> tuple[_Variable, str]:
    """The predictor that the text starts with, or else the favourite; and the rest of the text."""
    for variable in sorted(suitable, key=lambda one: -len(one.name)):
        for name in (*_spellings(variable.name), label_of(uncentred(variable.source))):
            if f"{text} ".startswith(f"{name} "):
                return variable, text.removeprefix(name).strip()
    if (favourite := lab.favourite(suitable)) is None:
        raise TutorError(f"this model has no {kind}", "Add one first.")
    return favourite, text


def _only_named(lab: Lab, text: str, suitable: Sequence[Variable], kind: str) -> Variable:
    variable, rest = _named(lab, text, suitable, kind)
    if rest:
        remedy = suggest(text, [one.name for one in suitable], f"{kind}s")
        raise TutorError(f'"{text}" is not a {kind} in this model', remedy)
    return variable


def _spellings(name: str) -> tuple[str, ...]:
    return name, *(quote(name, mark) for mark in "`\"'")


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "`\"'" else text


def _free(model: Model) -> Model:
    """New codes would change what a constraint says, so it is lifted first."""
    return changes.refit(model, str(model.formula)) if model.constraints else model


def _respelt(lab: Lab, variable: Variable, new: Predictor, did: str) -> Lab:
    formula = lab.model.formula.replacing(lab.model.predictor(variable), new)
    return lab.on(variable).moved(changes.refit(lab.model, formula), did)


def _reversed(dummy: Predictor) -> Predictor:
    """In the formula and not in the data, so that the swap can be seen, and survives translation."""
    match dummy.source:
        case Call(Name("I"), (Operation("-", (Literal(1.0), inner)),)):
            return replace(dummy, source=inner)
        case Call(Name("I") as wrapper, (Operation(sign, operands),)) if sign in OPPOSITES:
            return replace(dummy, source=Call(wrapper, (Operation(OPPOSITES[sign], operands),)))
    return replace(dummy, source=Call(Name("I"), (Operation("-", (_ONE, dummy.source)),)))


def uncentred(source: Node) -> Node:
    match source:
        case Call(Name("center"), (inner,)):
            return inner
    return source


def _uncentred(predictor: Predictor) -> Predictor:
    return replace(predictor, source=uncentred(predictor.source))


def _pairs(model: Model) -> Iterator[tuple[Variable, Predictor]]:
    return zip(model.variables, model.formula.predictors, strict=True)


def _numeric(lab: Lab) -> list[Variable]:
    return [variable for variable, predictor in _pairs(lab.model) if not predictor.is_text]


def _centrable(lab: Lab) -> list[Variable]:
    return [variable for variable, predictor in _pairs(lab.model) if not predictor.is_factor]


def _codings(factor: Factor) -> list[str]:
    return [name for name in SCHEMES if name != "Poly" or len(factor.levels) <= MAX_POLY_LEVELS]


def _nickname(scheme: str) -> str:
    return SCHEMES[scheme].title.removesuffix(" coding")


def _has_baseline(lab: Lab) -> bool:
    factor = lab.favourite(lab.model.factors)
    return factor is not None and (factor.is_dummy or lab.model.design.codings[factor].base is not None)


def _levels(lab: Lab) -> Prompt:
    factor, _ = _named(lab, "", lab.model.factors, "factor")
    return Prompt(
        {level: f"n = {size:,.0f}" for level, size in zip(factor.levels, factor.sizes, strict=True)}
    )


def _schemes(lab: Lab) -> Prompt:
    factor, _ = _named(lab, "", lab.model.factors, "factor")
    return Prompt({name: SCHEMES[name].title for name in _codings(factor)})


BASELINE = Command(
    "baseline", "b", "[FACTOR] LEVEL", "Another baseline, or omitted level.", baseline,
    offer="baseline", suits=_has_baseline, prompt=_levels,
)  # fmt: skip
CODING = Command(
    "coding", "c", "[FACTOR] NAME", "Another coding. OneHot is the dummy trap.", coding,
    offer="coding", suits=lambda lab: lab.model.factors, prompt=_schemes,
)  # fmt: skip
FACTOR = Command(
    "factor", "f", "[COLUMN]", "Make a number a factor, or a number again.", factor,
    offer="factor", suits=_numeric,
)  # fmt: skip
CENTRE = Command(
    "centre", "m", "[COLUMN]", "Measure a number from its mean, or from 0 again.", centre,
    offer="centre", suits=_centrable,
)  # fmt: skip
FOCUS = Command(
    "focus", "tab", "[COLUMN]", "Choose the predictor that moves act on.", focus,
    suits=lambda lab: lab.model.variables[1:], shows="focus",
)  # fmt: skip
