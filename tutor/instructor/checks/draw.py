"""Faults that show when a lesson is worked out on one draw of its data."""

import math
from collections.abc import Iterator
from contextlib import suppress

from tutor.course.definitions import Definition, Let
from tutor.course.expression import Expression, Template
from tutor.course.figure import Figure
from tutor.course.question import Question, parts_of
from tutor.course.scope import Scope
from tutor.course.source import Problems
from tutor.engine.numbers import show
from tutor.engine.syntax import Call, Operation, descend, names_in
from tutor.errors import Suggestion, TutorError
from tutor.instructor.checks.giveaways import giveaways
from tutor.quiz.dealer import Dealer
from tutor.quiz.kinds.goal import REPLY
from tutor.quiz.problem import Problem
from tutor.quiz.working.rounding import redone
from tutor.render.figures import fits

SCREEN, MARGINS = 80, 4


def value_faults(expression: Expression, scope: Scope) -> Problems:
    problems = Problems()
    with problems.noting():
        value = scope.value(expression)
        problems += _untaken_misspellings(expression, scope)
        if isinstance(value, Figure) and not fits(value, SCREEN - MARGINS):
            remedy = "Show fewer columns or levels, or give them shorter names."
            raise expression.error(f"this figure is too wide for {SCREEN} columns", remedy)
    return problems


def definition_faults(definition: Definition, scope: Scope) -> Iterator[TutorError]:
    scope.defined(definition)
    if isinstance(definition, Let):
        yield from _untaken_misspellings(definition.expression, scope)


def prose_faults(template: Template, scope: Scope) -> Problems:
    problems = Problems(fault for value in template.values for fault in value_faults(value, scope))
    with problems.noting():
        scope.content(template)
    return problems


def question_faults(question: Question, dealer: Dealer) -> Problems:
    """Its expressions are tried one by one, and the question as a whole only if they all work."""
    scope, problems = dealer.scope, Problems()
    for expression in question.expressions:
        if expression is not question.goal:
            problems += value_faults(expression, scope)
    if problems:
        return problems
    with problems.noting(), question.keys["id"].blamed():
        problem = dealer.problem(question)
        problems.extend(problem.faults())
        _show_everything(problem)
        problems += giveaways(problem)
        problems += _key_faults(problem, is_sound=not problems)
    return problems


def _untaken_misspellings(expression: Expression, scope: Scope) -> Iterator[TutorError]:
    """A branch that is not taken may fail by design, but not for a misspelt column or level."""
    nodes = list(descend(expression.node))
    if any(isinstance(node, Operation) and node.operator in ("if", "and", "or") for node in nodes):
        for node in nodes:
            if isinstance(node, Call) and REPLY not in names_in(node):
                try:
                    scope.value(Expression(node, expression.source))
                except TutorError as error:
                    if isinstance(error.remedy, Suggestion):
                        yield error


def _show_everything(problem: Problem) -> None:
    """All that some reply or key could bring to the screen."""
    question = problem.question
    _ = problem.prompt, problem.hints, problem.working, problem.explanation
    for part in parts_of((question.choices, question.mistakes)):
        if isinstance(part, Template):
            problem.scope.passage(part)


def _key_faults(problem: Problem, is_sound: bool) -> Iterator[TutorError]:
    question = problem.question
    source = question.keys[problem.KEY]
    for name in sorted(problem.collisions & problem.must_tell):
        is_sound = False
        yield from problem.clash(name)
    for place, number in problem.numbers.items():
        if not math.isfinite(number.quantity.value):
            yield source.error("this key has no finite value", "Change the model or the data.")
            return
        if number.quantity.terms and number.quantity.is_identified and number.route.unaliased.formula:
            result = redone(number.route.unaliased)
            if result is not None and not number.may_pass(result):
                message = (
                    f"the rounded numbers on screen give {show(result, question.decimals)}"
                    f"{place and f' for {place}'}, which is marked wrong: the key is {number}"
                )
                yield source.error(
                    message, "Ask for fewer decimals, or give numbers that need less rounding."
                )
                return
    if is_sound and not _is_right(problem):
        yield source.error(
            f'the key "{problem.key}" is marked wrong', "Make it differ from every other reply."
        )


def _is_right(problem: Problem) -> bool:
    with suppress(TutorError):
        return problem.mark(problem.key).is_right
    return False
