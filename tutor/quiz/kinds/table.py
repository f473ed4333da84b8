"""The kinds of question: every `Problem` in this package whose `KEY` is a key of the `question` block."""

from importlib import import_module
from pathlib import Path

from tutor.course.question import KEYS, Question
from tutor.course.scope import Scope
from tutor.engine.numbers import listed
from tutor.quiz.problem import Problem


def _kinds() -> tuple[type[Problem], ...]:
    names = (path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
    members = (one for name in names for one in vars(import_module(f"{__package__}.{name}")).values())
    problems = (one for one in members if isinstance(one, type) and issubclass(one, Problem))
    by_key = {one.KEY: one for one in problems if hasattr(one, "KEY")}
    return tuple(by_key[key] for key in KEYS if key in by_key)


KINDS = _kinds()


def kind_of(question: Question) -> type[Problem] | None:
    """A key that another kind needs decides nothing: beside `select`, `choices` does not."""
    named = [kind for kind in KINDS if kind.KEY in question.keys]
    return next((kind for kind in named if all(kind.KEY not in other.NEEDS for other in named)), None)


def pose(question: Question, scope: Scope) -> Problem:
    keys, kind = question.keys, kind_of(question)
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
