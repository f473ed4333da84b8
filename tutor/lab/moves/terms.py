"""Moves on the formula as a whole: its intercept, its terms, and constraints on its coefficients."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

from tutor.engine import changes
from tutor.engine.codings import SCHEMES
from tutor.engine.constraints import parse_constraint
from tutor.engine.formula import Predictor, Term, columns_in, parse_formula, term_name
from tutor.engine.model import fit_frame
from tutor.engine.parser import parse
from tutor.engine.syntax import Name, unparse
from tutor.engine.transforms import TRANSFORMS
from tutor.errors import Span, TutorError, suggest
from tutor.lab.command import Command, Prompt
from tutor.lab.state import LIFTED, Lab

_MOST_CROSSED = 12  # in the products that are suggested; any can be typed


def intercept(lab: Lab, text: str) -> Lab:
    is_on = _switch(text, lab.model.formula.intercept)
    return _refitted(lab, lab.model.formula.terms, is_on, f"The intercept is {'on' if is_on else 'off'}")


def add(lab: Lab, text: str) -> Lab:
    formula = lab.model.formula
    _check_names(lab, text, "add")
    wider = parse_formula(f"{formula} + {text}", lab.table)
    new = [term for term in wider.terms if set(term) not in map(set, formula.terms)]
    if not new and wider.intercept == formula.intercept:
        raise TutorError(f"{text} is in the model already", "Choose another term.")
    lab = _refitted(lab, wider.terms, wider.intercept, f"Added {text}")
    predictors = lab.model.formula.predictors
    return replace(lab, focus=predictors.index(new[0][0])) if new and len(new[0]) == 1 else lab


def drop(lab: Lab, text: str) -> Lab:
    formula = lab.model.formula
    names = {term: term_name(term) for term in formula.terms}
    kept: Sequence[Term] = [term for term, name in names.items() if _parts(name) != _parts(text)]
    if len(kept) == len(names):
        _check_names(lab, text, "drop")
        kept = parse_formula(f"{formula} - ({text})", lab.table).terms
    if len(kept) == len(names):
        raise TutorError(f"{text} is not a term of this model", suggest(text, names.values(), "terms"))
    return _refitted(lab, kept, formula.intercept, f"Dropped {text}")


def interaction(lab: Lab, text: str) -> Lab:
    formula = lab.model.formula
    alone = [term for term in formula.terms if len(term) == 1]
    if not _switch(text, len(alone) < len(formula.terms)):
        terms = [(predictor,) for predictor in formula.predictors]
        return _refitted(lab, terms, formula.intercept, "No interactions")
    if lab.focused is None or len(formula.predictors) < 2:
        raise TutorError("an interaction needs two predictors", "Add another first.")
    own = lab.model.predictor(lab.focused)
    pairs = [pair for pair in combinations(formula.predictors, 2) if own in pair]
    did = f"Added {', '.join(map(term_name, pairs))}"
    return _refitted(lab, list(dict.fromkeys([*formula.terms, *pairs])), formula.intercept, did)


def formula(lab: Lab, text: str) -> Lab:
    return lab.moved(changes.respecify(lab.model, text), "A new formula")


def constrain(lab: Lab, text: str) -> Lab:
    """A constraint takes the place of any earlier one with the same left side."""
    model = lab.model
    if text.lower() == "off":
        return lab.moved(fit_frame(model.formula, model.frame), LIFTED)
    new = parse_constraint(text, model.design)
    others = [old for old in model.constraints if old.weights != new.weights]
    return lab.moved(fit_frame(model.formula, model.frame, [*others, new]), f"Pinned {new}")


def _switch(text: str, is_on: bool) -> bool:
    if text.lower() not in ("", "on", "off"):
        raise TutorError(f'"{text}" is neither on nor off', "Type on or off.")
    return text.lower() == "on" if text else not is_on


def _parts(name: str) -> list[str]:
    return sorted(part.strip(" `") for part in name.split(":"))


def _check_names(lab: Lab, text: str, verb: str) -> None:
    """On the text alone, so that an error points into what was typed."""
    if not text:
        raise TutorError(f"which term is there to {verb}?", f"Name it: {verb} TERM.")
    for name in columns_in(parse(text)):
        try:
            lab.table.column(name)
        except TutorError as error:
            start = max(text.find(name), 0)
            raise TutorError(error.message, error.remedy, span=Span(text, start, start + len(name))) from None


def _refitted(lab: Lab, terms: Sequence[Term], has_intercept: bool, did: str) -> Lab:
    """Terms that are every crossing of their predictors are written with stars."""
    old = lab.model.formula
    predictors = list(dict.fromkeys(predictor for term in terms for predictor in term))
    text = old.with_terms(terms, has_intercept)
    if len(predictors) > 1 and len(set(map(frozenset, terms))) == 2 ** len(predictors) - 1:
        crossed = " * ".join(unparse(predictor.node) for predictor in predictors)
        text = f"{unparse(old.outcome)} ~ {'0 + ' * (not has_intercept)}{crossed}"
    return lab.moved(changes.refit(lab.model, text), did)


def _brief(predictor: Predictor) -> str:
    """Without its coding, which holds wherever it is named."""
    return unparse(Predictor(predictor.source, predictor.is_factor, is_text=predictor.is_text).node)


def _addable(lab: Lab) -> Prompt:
    formula = lab.model.formula
    present, used = set(map(frozenset, formula.terms)), set(formula.columns)
    options = {unparse(Name(name)): "" for name in lab.table.columns if name not in used}
    predictors = formula.predictors[:_MOST_CROSSED]
    for term, predictor in product(((), *formula.terms[:_MOST_CROSSED]), predictors):
        if frozenset([*term, predictor]) not in present and set(term) <= set(predictors):
            options[":".join(_brief(one) for one in predictors if one in (*term, predictor))] = ""
    return Prompt(options, advice="a column, or a product such as a:b")


def _droppable(lab: Lab) -> Prompt:
    return Prompt({term_name(term): "" for term in reversed(lab.model.formula.terms)})


def _editable(lab: Lab) -> Prompt:
    names = [*(unparse(Name(name)) for name in lab.table.columns), *SCHEMES, *(f"{t}(" for t in TRANSFORMS)]
    return Prompt(dict.fromkeys(names, ""), str(lab.model), is_expression=True)


def _pinnable(lab: Lab) -> Prompt:
    model = lab.model
    loose = [f"{name} = " for column, name in enumerate(model.names) if not model.is_identified(column)]
    start = str(model.constraints[-1]) if model.constraints else ""
    names = dict.fromkeys([*model.names, *["off"] * bool(model.constraints)], "")
    return Prompt(names, loose[0] if loose else start, "an equation of coefficients", is_expression=True)


INTERCEPT = Command("intercept", "i", "on|off", "Keep or drop the constant.", intercept, offer="intercept")
ADD = Command(
    "add", "a", "TERM", "Add a column or a product.", add,
    offer="terms", prompt=_addable, asks=True,
)  # fmt: skip
DROP = Command(
    "drop", "d", "TERM", "Drop a term.", drop,
    offer="terms", suits=lambda lab: lab.model.formula.terms, prompt=_droppable, asks=True,
)  # fmt: skip
INTERACTION = Command(
    "interaction", "x", "on|off", "Cross one predictor with each other, or drop all products.", interaction,
    offer="terms", suits=lambda lab: lab.model.variables[1:],
)  # fmt: skip
FORMULA = Command(
    "formula", "e", "FORMULA", "Edit the formula.", formula,
    offer="formula", prompt=_editable, asks=True,
)  # fmt: skip
CONSTRAIN = Command(
    "constrain", "k", "EQUATION|off", "Pin coefficients, as in Intercept = 3.", constrain,
    offer="constrain", prompt=_pinnable, asks=True,
)  # fmt: skip
