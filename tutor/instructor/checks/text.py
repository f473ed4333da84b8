"""Faults that show in a lesson's text, whether or not any draw reaches them."""

from collections.abc import Collection, Iterator

from tutor.course.definitions import Broken
from tutor.course.evaluator import CONSTANTS
from tutor.course.expression import Expression, Template
from tutor.course.lesson import Lesson
from tutor.course.passage import SLOT, Passage
from tutor.course.question import Question, parts_of
from tutor.course.simulation import NOISE, Simulation
from tutor.course.vocabulary import bind, find_function
from tutor.engine.syntax import Call, Literal, Name, Node, Operation, descend
from tutor.errors import TutorError, pointing_at, suggest
from tutor.quiz.kinds.goal import REPLY
from tutor.quiz.mistakes.catalogue import role_names
from tutor.render.maths import formulas_in
from tutor.render.tex import read_tex


def text_faults(lesson: Lesson) -> Iterator[TutorError]:
    for expression, local in _expressions(lesson):
        for node in descend(expression.node):
            try:
                with expression.source.blamed(), pointing_at(node.span):
                    _check_node(node, lesson, expression.source.line, local)
            except TutorError as error:
                yield error
    for part in parts_of(tuple(item for page in lesson.pages for item in page.items)):
        if isinstance(part, Template):
            yield from _maths_faults(part)
    for block in lesson.definitions:
        if isinstance(block, Simulation):
            yield from _unknown_levels(block)
    for question in lesson.questions:
        yield from _unknown_roles(question)


def unused_names(lesson: Lesson) -> list[str]:
    used = set(lesson.used_by(expression for expression, _ in _expressions(lesson)))
    return [definition.name for definition in lesson.definitions if definition not in used]


def _maths_faults(template: Template) -> Iterator[TutorError]:
    """A value is one symbol whatever it holds, so any will do to try a formula."""
    passage = Passage(template.markdown, ("1",) * len(template.values))
    lines, start = template.source.text, 0
    for tex in formulas_in(passage):
        opening = SLOT.split(tex.strip())[0]
        start = max(start, lines.find(opening, max(start, lines.find("$", start))))
        try:
            read_tex(tex, passage)
        except TutorError as error:
            marked = error.span.marked.strip() if error.span else ""
            at = lines.find(marked, start) if marked and marked in lines[start:] else start
            yield template.source.error_at(at, len(marked), error.message, error.remedy)
        start += len(opening)


def _expressions(lesson: Lesson) -> Iterator[tuple[Expression, Collection[str]]]:
    """Each expression, with the names that it may use besides the lesson's own."""
    for definition in lesson.definitions:
        if isinstance(definition, Simulation):
            yield from definition.recipes()
            yield from [(definition.require, ())] if definition.require else []
        else:
            yield from ((expression, ()) for expression in definition.expressions)
    for item in (item for page in lesson.pages for item in page.items):
        goal = item.goal if isinstance(item, Question) else None
        for part in parts_of(item):
            if isinstance(part, Expression):
                yield part, [REPLY] if part is goal else []


def _check_node(node: Node, lesson: Lesson, line: int, local: Collection[str]) -> None:
    match node:
        case Name(name) if name not in CONSTANTS and name not in local:
            if isinstance(definition := lesson.required(name, line, local), Broken):
                raise definition.error
        case Call(function, arguments, keywords) if function.name != NOISE or NOISE not in local:
            with pointing_at(function.span):
                found = find_function(function.name)
            bind(found, arguments, {key.name: value for key, value in keywords})


def _unknown_levels(block: Simulation) -> Iterator[TutorError]:
    """`shift == "nigth"` is never true, and would quietly leave the effect out."""
    for expression in block.expressions:
        for node in descend(expression.node):
            match node:
                case Operation(
                    "==" | "!=", (Name(name), Literal(str(level))) | (Literal(str(level)), Name(name))
                ):
                    if level not in (levels := block.factors.get(name, (level,))):
                        remedy = suggest(level, levels, "levels")
                        yield expression.source.error(f'{name} has no level "{level}"', remedy, level)


def _unknown_roles(question: Question) -> Iterator[TutorError]:
    for role in question.roles:
        if role not in role_names():
            remedy = suggest(role, role_names(), "roles")
            yield question.keys["roles"].error(f'there is no role "{role}"', remedy, role)
