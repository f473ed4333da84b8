"""The model that a step is about, which is what the lab opens on."""

from collections.abc import Iterator

from tutor.course.definitions import Let
from tutor.course.expression import Expression
from tutor.course.invitation import Invitation, invite
from tutor.engine.model import Model
from tutor.engine.syntax import Call, Name, descend
from tutor.quiz.steps import Step


def invitation_at(step: Step) -> Invitation | None:
    """The step's own invitation; else the first model that it speaks of; else the latest one above it."""
    templates = (*step.text, *([step.question.ask] if step.question else []))
    if own := [part for part in step.content(templates) if isinstance(part, Invitation)]:
        return own[0]
    values = (value for expression in _expressions(step) for value in _named_in(expression, step))
    model = next((value for value in values if isinstance(value, Model)), None)
    return invite(model, ()) if model else None


def _expressions(step: Step) -> Iterator[Expression]:
    if question := step.question:
        yield from (*filter(None, [question.start]), *question.given, *question.ask.values)
        yield from question.expressions
    for template in (*step.text, *reversed(step.earlier)):
        yield from template.values
    here = step.question or step.text[0]
    for definition in reversed(step.dealer.lesson.definitions):
        if isinstance(definition, Let) and definition.source.line < here.source.line:
            yield definition.expression


def _named_in(expression: Expression, step: Step) -> Iterator[object]:
    """Of `intercept(reverse(m, "g"))`, this gives m, and leaves the reversing to the learner."""
    scope = step.dealer.scope
    for node in descend(expression.node):
        match node:
            case Name(name) if scope.lesson.definition(name, expression.source.line):
                yield scope.value(Expression(node, expression.source))
            case Call(Name("fit")):
                yield scope.value(Expression(node, expression.source))
