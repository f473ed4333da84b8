"""Keys that a question shows to the learner. A number that merely equals the key is not one of them."""

import re
from collections.abc import Iterator, Sequence

from tutor.course.expression import Expression, Template
from tutor.course.figure import Figure, Number, contents, is_same_thing
from tutor.course.scope import Scope
from tutor.engine.quantity import Quantity
from tutor.engine.syntax import Call, Literal, Name
from tutor.errors import TutorError
from tutor.quiz.generated.soundness import worked_from_screen
from tutor.quiz.kinds.number import NumberProblem
from tutor.quiz.precision import agrees
from tutor.quiz.problem import Problem

_TYPED = re.compile(r"(?<![\w.^{\[/])[-−]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?(?![\w/]|\.[0-9])")
# A number that names something, or that is an ingredient of a sum, is not offered as the answer.
_NOT_AFTER = re.compile(
    r"(\b(rows?|columns?|steps?|page|lesson|model|group|level|coded?|by|at|all|the|times|plus|minus)"
    r"|[0-9)] *[-−+×*/÷])[ $]*$",
    re.IGNORECASE,
)
_NOT_BEFORE = re.compile(r"[ $]*([-−+×*/÷] *[0-9(]|(times|plus|minus|rows|groups|levels)\b)")
_ANNOUNCED = re.compile(r"\b(answer is|key is|answer:|it is|it's|get|type)[ $]*$", re.IGNORECASE)


def giveaways(problem: Problem) -> Iterator[TutorError]:
    question, scope = problem.question, problem.scope
    keyed = question.answer or question.sign or (question.direction[1] if question.direction else None)
    asked = [number.quantity for number in problem.numbers.values() if number.quantity.terms]
    if keyed:
        asked = [scope.number(_unrounded(keyed))]
    if question.direction:  # where it stays put, the number before is that very thing, and is fair to show
        asked = [one for one in asked if one != scope.number(question.direction[0])]
    said = {"the question": [question.ask], "a hint": question.hints}
    said["feedback on a mistake"] = [mistake.say for mistake in question.mistakes]
    for where, templates in said.items():
        values = [value for template in templates for value in template.values]
        # Some cells of a table may be given, to work the rest out from.
        is_told = all(any(_shows(value, [key], scope) for value in values) for key in asked)
        for value in values:
            is_key = keyed is not None and _unrounded(value).node == _unrounded(keyed).node
            if (is_key and not isinstance(value.node, Literal)) or (is_told and _shows(value, asked, scope)):
                yield value.error(f"{where} gives the key away", _remedy(scope.value(value)))
    if isinstance(problem, NumberProblem) and problem.answer.is_identified:
        yield from _in_given(problem, asked[0])
        if not scope.lesson.simulations_behind([keyed] if keyed else []):
            yield from (fault for hint in question.hints for fault in _typed_in(hint, problem))


def _remedy(shown: object) -> str:
    if isinstance(shown, Figure):
        return 'Move the figure to "given", which hides the key, or to "explain".'
    return 'Point the way instead. The number can go in "explain", which is shown afterwards.'


def _unrounded(expression: Expression) -> Expression:
    match expression.node:
        case Call(Name("round" | "exact"), (inner, *_)):
            return _unrounded(Expression(inner, expression.source))
    return expression


def _shows(expression: Expression, asked: Sequence[Quantity], scope: Scope) -> bool:
    value = scope.value(_unrounded(expression))
    return any(_is_very(one, key) for one in _quantities(value) for key in asked)


def _quantities(shown: object) -> Iterator[Quantity]:
    for part in contents(tuple(shown) if isinstance(shown, list) else shown):
        if isinstance(part, Number) and part.text != part.blank:
            yield part.quantity
        elif isinstance(part, Quantity):
            yield part


def _is_very(one: Quantity, key: Quantity) -> bool:
    """The same readings of the same models."""

    def makeup(quantity: Quantity) -> set[tuple[float, str, str]]:
        return {(weight, reading.name, str(reading.model)) for weight, reading in quantity.terms}

    return one is key or (key.is_identified and is_same_thing(one, key) and makeup(one) == makeup(key))


def _in_given(problem: NumberProblem, asked: Quantity) -> Iterator[TutorError]:
    """A figure hides the key. That fails if the key is disguised, or is all that there was to go on."""
    question, prompt = problem.question, problem.prompt
    for expression, shown in zip(question.given, prompt.given, strict=True):
        if any(_is_very(one, asked) for one in _quantities(shown)):
            remedy = 'Show another figure. To round the key, use "decimals", so that it can be hidden.'
            yield expression.error("this figure gives the key away", remedy)
        elif len(question.given) == 1 and _shows(expression, [asked], problem.scope) and _is_stuck(problem):
            message = "this figure would give the key away, and with that hidden it is not enough to go on"
            yield expression.error(
                message, 'Give what it is worked from, such as table(data), or add "explain".'
            )


def _is_stuck(problem: NumberProblem) -> bool:
    """Unless the question brings numbers of its own, or its author has worked it."""
    question, route = problem.question, problem.numbers[""].route
    typed = set(map(float, _numbers(question.ask.source.text))) - {0, 1}
    if question.ask.values or typed or question.explain:
        return False
    leaves = [step for step in route.in_order() if not step.formula and not step.is_exact]
    needs_more = any(not step.source or step is route.unaliased for step in leaves)
    return needs_more and worked_from_screen(problem) is None


def _numbers(text: str) -> list[str]:
    return [found.replace(",", "").replace("−", "-") for found in _TYPED.findall(text)]


def _typed_in(hint: Template, problem: NumberProblem) -> Iterator[TutorError]:
    """On fixed data, an author can type the key itself."""
    key, question = problem.answer.value, problem.question
    in_question = set(map(float, _numbers(question.ask.source.text)))
    text = re.sub(r"\{\{ [^{}]* \}\}", lambda found: "_" * len(found[0]), hint.source.text)
    for found in _TYPED.finditer(text):
        (typed,), before = map(float, _numbers(found[0])), text[max(found.start() - 40, 0) : found.start()]
        if not agrees(typed, key, question.decimals) or _NOT_BEFORE.match(text, found.end()):
            continue
        is_innocent = typed in (0, 1, *in_question) or _NOT_AFTER.search(before)
        if _ANNOUNCED.search(before) or not is_innocent:
            yield hint.source.error_at(
                found.start(), len(found[0]), "a hint gives the key away", _remedy(typed)
            )
