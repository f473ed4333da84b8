"""The table of question kinds."""

from tutor.course.question import Question
from tutor.course.scope import Scope
from tutor.engine.numbers import listed
from tutor.quiz.kinds.choice import ChoiceProblem
from tutor.quiz.kinds.fill import FillProblem
from tutor.quiz.kinds.goal import GoalProblem
from tutor.quiz.kinds.number import NumberProblem
from tutor.quiz.kinds.prediction import DirectionProblem, SignProblem
from tutor.quiz.kinds.several import SeveralProblem
from tutor.quiz.problem import Problem

KINDS: tuple[type[Problem], ...] = (
    NumberProblem,
    SeveralProblem,  # before ChoiceProblem, since its block has `choices` too
    ChoiceProblem,
    FillProblem,
    SignProblem,
    DirectionProblem,
    GoalProblem,
)


def pose(question: Question, scope: Scope) -> Problem:
    keys = question.keys
    kind = next((kind for kind in KINDS if kind.KEY in keys), None)
    if kind is None:
        remedy = f"Add one of these keys: {', '.join(kind.KEY for kind in KINDS)}."
        raise question.source.error("this question has no answer", remedy)
    own = {kind.KEY, *kind.NEEDS, *kind.TAKES}
    for key in keys:
        if key not in own and any(key in (other.KEY, *other.NEEDS, *other.TAKES) for other in KINDS):
            raise keys[key].error(f'"{key}" does not go with "{kind.KEY}"', "Remove one of the two.")
    if lacking := [f'"{key}"' for key in kind.NEEDS if key not in keys]:
        raise keys[kind.KEY].error(f'"{kind.KEY}" needs {listed(lacking)} beside it', "Add what is missing.")
    return kind(question, scope)
