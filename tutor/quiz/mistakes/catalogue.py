"""The known mistakes. Each that gives a number is one function under `@rule`, in a module of `TOPICS`."""

import ast
import inspect
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tutor.values import frozen

if TYPE_CHECKING:
    from tutor.quiz.mistakes.key import Key, Slips

TOPICS = ("baselines", "codings", "controls", "inference", "interactions", "percentages")


class Correction(NamedTuple):
    """A mistake in a learner's words, and how to put it right, apart from any one question's data."""

    mistake: str
    remedy: str = ""


# These have no number to match, and so no rule. Choice questions name them.
CONCEPTUAL = {
    "significant-versus-not": Correction(
        "Saying that two gaps differ because only one is significant", "Test their difference directly."
    ),
    "adjusted-means-causal": Correction(
        "Reading a gap as an effect",
        "A regression compares groups. Only design and assumptions make that an effect.",
    ),
}
CARRIED_ERROR = "carried-error"
_WITHOUT_A_RULE = CONCEPTUAL | {
    CARRIED_ERROR: Correction(
        "Building on an earlier wrong number", "Put the earlier answer right before you use it."
    )
}


@frozen
class Rule:
    function: "Callable[[Key], Slips]"
    correction: Correction
    rank: int
    roles: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    @property
    def topic(self) -> str:
        return self.function.__module__.rpartition(".")[2]

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.function) or ""


def rule(
    mistake: str, remedy: str, /, *, rank: int, roles: tuple[str, ...] = ()
) -> "Callable[[Callable[[Key], Slips]], Rule]":
    """Where two rules give one value, the lower `rank` names the mistake: give it to the more specific.

    `mistake` and `remedy` are plain string literals, for `correction_of` to read.
    """
    return lambda function: Rule(function, Correction(mistake, remedy), rank, roles)


@cache
def rules() -> Mapping[str, Rule]:
    """By name, in order of rank. Their modules are imported only now."""
    modules = (import_module(f"tutor.quiz.mistakes.{topic}") for topic in TOPICS)
    found = (one for module in modules for one in vars(module).values() if isinstance(one, Rule))
    return {one.name: one for one in sorted(found, key=lambda one: one.rank)}


def mistake_names() -> list[str]:
    """Those that a lesson may use."""
    return [*rules(), *CONCEPTUAL]


def role_names() -> list[str]:
    return [role for one in rules().values() for role in one.roles]


@cache
def correction_of(name: str) -> Correction:
    """Progress may hold a name that this version of the tutor does not know."""
    return _WITHOUT_A_RULE.get(name) or _declared(name) or Correction(name.replace("-", " ").capitalize())


def _declared(name: str) -> Correction | None:
    """Read from the rule's source. Importing it would bring numpy and the engine into `tutor progress`."""
    function = name.replace("-", "_")
    for topic in TOPICS:
        source = Path(__file__).with_name(f"{topic}.py").read_text(encoding="utf-8")
        for node in ast.parse(source).body if f"def {function}(" in source else ():
            match node:
                case ast.FunctionDef(decorator_list=[ast.Call(args=words)]) if node.name == function:
                    return Correction(*map(ast.literal_eval, words))
    return None
