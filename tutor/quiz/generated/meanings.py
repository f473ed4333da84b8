"""The question of what a coefficient stands for."""

from collections.abc import Callable, Iterator

from tutor.engine.changes import on_same_rows, rebase, recode
from tutor.engine.meaning import meaning
from tutor.engine.model import Model
from tutor.engine.numbers import same
from tutor.engine.readings import Coefficient
from tutor.engine.syntax import quote
from tutor.quiz.generated.columns import baseline, is_dummy_coded
from tutor.quiz.generated.sketch import (
    MOST_ROWS,
    Draft,
    Sketch,
    UnsuitedError,
)

_MOST_CHOICES = 4
_FOR_THE_INTERCEPT = "The intercept is the prediction where every other column is 0. Where is that?"
_FOR_A_COLUMN = (
    "A coefficient is what the prediction gains when its column rises by 1 and no other column moves."
    " Between which groups does that happen?"
)


def read_a_coefficient(sketch: Sketch) -> Draft:
    """Choose what a coefficient means, among what it would mean in other models."""
    model, _ = sketch.own_or_part()
    column = sketch.pick(filter(model.is_identified, range(len(model.names))))
    right, value = meaning(model, column), float(model.estimates[column])
    wrong: dict[str, str] = {}
    for other, its_column, why, mistake in _lookalikes(sketch, model, column):
        if other.is_identified(its_column) and not same(float(other.estimates[its_column]), value):
            named = f"\n    mistake: {mistake}" if mistake else ""
            wrong.setdefault(meaning(other, its_column), f"why: {sketch.say(why)}{named}")
        if len(wrong) == _MOST_CHOICES - 1:
            break
    if not wrong or right in wrong:
        raise UnsuitedError
    choices = sketch.pick_several([(right, "when: True"), *wrong.items()], len(wrong) + 1)
    return Draft(
        "reading output",
        ask=f"{sketch.introduce(model)} What does {sketch.named(model, column)} stand for?",
        choices="".join(f"\n  - text: {sketch.say(text)}\n    {rest}" for text, rest in choices),
        hints=_FOR_A_COLUMN if model.design.block_of(column).parts else _FOR_THE_INTERCEPT,
    )


def _lookalikes(sketch: Sketch, model: Model, column: int) -> Iterator[tuple[Model, int, str, str]]:
    """Coefficients that are mistaken for this one, each with what to say and the mistake's name."""
    label, block, terms = model.names[column], model.design.block_of(column), model.formula.terms
    changed: list[tuple[Callable[[], Model], str, str]] = []
    if len(block.term) == 1 and len(terms) > 1:
        is_crossed = any(set(block.term) < set(term) for term in terms)
        alone = model.formula.with_terms([block.term], model.formula.intercept)
        mistake = "lower-term-is-average" if is_crossed else "raw-for-adjusted"
        changed.append((lambda: on_same_rows(model, alone), "with no other term in the model", mistake))
    if coded := [factor for factor in model.factors if is_dummy_coded(model, factor)]:
        factor = next((one for one in coded if one in block.variables), coded[0])
        others = [level for level in factor.levels if level != factor.levels[baseline(model, factor)]]
        level = sketch.pick([one for one in others if f"[{one}]" not in label] or others)
        centred = f"Weighted({quote(factor.levels[baseline(model, factor)])})"
        mistake = "gap-from-overall-mean" if block.parts else "intercept-is-overall-mean"
        changed += [
            (lambda: rebase(model, factor.name, level), f"with {level} as the baseline", "wrong-baseline"),
            (lambda: recode(model, factor.name, centred), "under weighted effect coding", mistake),
        ]
    if block.parts and model.formula.intercept:
        bare = model.formula.with_terms(terms, intercept=False)
        changed.append((lambda: on_same_rows(model, bare), "with no intercept", "level-for-gap"))
    for make, when, mistake in changed:
        if label in (other := make()).names:
            yield other, other.names.index(label), f"That is what it would stand for {when}.", mistake
    for its_column in sketch.padded([], range(len(model.names)), MOST_ROWS):
        yield model, its_column, f"That is {Coefficient(model, model.names[its_column]).name}.", ""
