"""A `question` block as its author wrote it. `quiz` gives it numbers and marks it."""

import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, fields
from functools import cached_property
from typing import Any, NamedTuple

from tutor.course.expression import Expression, Template
from tutor.course.source import Problems, Source
from tutor.values import frozen

DEFAULT_DECIMALS = 2
MAX_CHOICES = 26


@frozen(eq=False)
class Choice:
    text: Template
    when: Expression | None = None
    why: Template | None = None
    mistake: str | None = None


@frozen(eq=False)
class AuthoredMistake:
    value: Expression
    say: Template
    name: str | None = None

    @property
    def label(self) -> str:
        return self.name or f"the mistake on line {self.value.source.line}"


@frozen(eq=False)
class Question:
    """Each field but `keys` and `source` is a key of the block, read by its entry in `KEYS`."""

    source: Source
    keys: Mapping[str, Source]
    id: str
    ask: Template
    given: tuple[Expression, ...] = ()
    answer: Expression | None = None
    decimals: int = DEFAULT_DECIMALS
    unidentified: bool = False
    choices: tuple[Choice, ...] = ()
    select: bool = False
    fill: Expression | None = None
    blanks: tuple[str, ...] = ()
    sign: Expression | None = None
    direction: tuple[Expression, ...] = ()
    goal: Expression | None = None
    start: Expression | None = None
    example: Expression | None = None
    rejects: tuple[Expression, ...] = ()
    hints: tuple[Template, ...] = ()
    explain: Template | None = None
    mistakes: tuple[AuthoredMistake, ...] = ()
    targets: tuple[str, ...] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    concept: str | None = None
    after: str | None = None

    @classmethod
    def parse(cls, source: Source) -> "Question":
        keys = source.fields(_READERS)
        return cls(source, keys, **_read(source, keys, _READERS, required=("id", "ask")))

    @property
    def fingerprint(self) -> str:
        """Changes when what is asked or how it is keyed changes, but not with a hint or a line break."""
        essence = [f"{key}:{self.keys[key].text}" for key in sorted(self.keys.keys() - _INCIDENTAL)]
        return fingerprint_of(" ".join(essence))

    @cached_property
    def expressions(self) -> list[Expression]:
        return [part for part in parts_of(self) if isinstance(part, Expression)]


def read_each_key(source: Source, problems: Problems) -> dict[str, Any]:
    """What can be read of a block that is no question as it stands, with the problems of the rest noted."""
    found: dict[str, Any] = {}
    with problems.noting():
        for text in source.each_field():
            with problems.noting():
                found |= _read(text, text.fields(_READERS), _READERS, required=())
    return found


def fingerprint_of(text: str) -> str:
    return f"{zlib.crc32(' '.join(text.split()).encode()):08x}"


def parts_of(value: object) -> Iterator[Expression | Template]:
    """Every expression and template in a question, or in any part of one."""
    if isinstance(value, Expression | Template):
        yield value
    if isinstance(value, Question | Choice | AuthoredMistake | Template):
        value = tuple(getattr(value, one.name) for one in fields(value))
    if type(value) is tuple:
        for part in value:
            yield from parts_of(part)


_Readers = Mapping[str, Callable[[Source], Any]]


def _read(source: Source, keys: Mapping[str, Source], readers: _Readers, required: tuple[str, ...]) -> Any:
    for key in required:
        if key not in keys:
            raise source.error(f'"{key}" is missing here', f'Add a line "{key}: ...".')
    for key, value in keys.items():
        if not value.text:
            raise value._replace(text=f"{key}:").error(f'"{key}" has no value', "Give it one, or remove it.")
    return {key: readers[key](value) for key, value in keys.items()}


def _word(source: Source) -> str:
    if not re.fullmatch(r"[\w.-]{1,80}", source.text):
        raise source.error("this must be one word", "Use letters, digits and hyphens: reversed-intercept.")
    return source.text


def _only(key: str, word: str) -> Callable[[Source], bool]:
    def read(source: Source) -> bool:
        if source.text.lower() != word:
            raise source.error(f'this can only be "{word}"', f'Write "{key}: {word}", or remove the line.')
        return True

    return read


def _before_and_after(source: Source) -> tuple[Expression, ...]:
    if len(pair := Expression.parse_several(source)) != 2:
        raise source.error("this takes two numbers", 'Write "direction: before, after".')
    return pair


def _choices(source: Source) -> tuple[Choice, ...]:
    readers: _Readers = {
        "text": Template.parse,
        "when": Expression.parse,
        "why": Template.parse,
        "mistake": _word,
    }
    items = source.items()
    if not 2 <= len(items) <= MAX_CHOICES:
        raise source.error(f"there must be 2 to {MAX_CHOICES} choices", 'Start each with "- text: ...".')
    if bare := next((item for item in items if ":" not in item.text.partition("\n")[0]), None):
        remedy = 'Write "- text: ...", and "when: True" on a line below the right one.'
        raise bare.error('a choice starts with "text:"', remedy)
    return tuple(Choice(**_read(item, item.fields(readers), readers, required=("text",))) for item in items)


def _mistakes(source: Source) -> tuple[AuthoredMistake, ...]:
    readers: _Readers = {"value": Expression.parse, "say": Template.parse, "name": _word}
    read = (_read(item, item.fields(readers), readers, required=("value", "say")) for item in source.items())
    return tuple(AuthoredMistake(**one) for one in read)


def _roles(source: Source) -> dict[str, str]:
    return {role: value.text for item in source.items() for role, value in item.fields().items()}


class Key(NamedTuple):
    read: Callable[[Source], Any]
    meaning: str


KEYS = {
    "id": Key(_word, "Required. One word. Progress is stored under it, so keep it when you edit."),
    "ask": Key(
        Template.parse, "Required. The question. It must stand alone: review shows only it and `given`."
    ),
    "given": Key(Expression.parse_several, "Figures, separated by commas. They hide meanings and the key."),
    "answer": Key(Expression.parse, "The key, as an expression."),
    "decimals": Key(
        lambda source: source.whole_number(0, 10),
        f"The precision asked for, 0 to 10; else {DEFAULT_DECIMALS}.",
    ),
    "unidentified": Key(_only("unidentified", "allowed"), '`allowed` lets the key be "not identified".'),
    "choices": Key(_choices, "A list of `text`, with any of `when` (it is right), `why` and `mistake`."),
    "select": Key(_only("select", "several"), "`several` lets any number of the choices be right."),
    "fill": Key(Expression.parse, "A table for the learner to fill in."),
    "blanks": Key(lambda source: tuple(source.words()), "The headings of the columns to leave blank."),
    "sign": Key(Expression.parse, "The number whose sign is to be predicted."),
    "direction": Key(_before_and_after, "A number before a change, and after it."),
    "goal": Key(Expression.parse, "A condition on `reply`, the learner's model."),
    "start": Key(Expression.parse, "The model whose formula the learner edits."),
    "example": Key(Expression.parse, "A model that meets the goal, for the solution."),
    "rejects": Key(Expression.parse_several, "Models that must not meet the goal."),
    "hints": Key(lambda source: tuple(map(Template.parse, source.items())), "A list, given before our own."),
    "explain": Key(Template.parse, "Shown after a right answer or the solution. It may hold figures."),
    "mistakes": Key(
        _mistakes, "A list of wrong numbers: `value`, `say` and, for a known mistake, its `name`."
    ),
    "targets": Key(lambda source: tuple(source.words()), "Known mistakes that must not give the key."),
    "roles": Key(_roles, "What the data cannot tell a known mistake, such as `control: age`."),
    "concept": Key(
        lambda source: " ".join(source.text.split()), "What review files it under; else the lesson."
    ),
    "after": Key(_word, "The id of an earlier question whose answer this one builds on."),
}
_READERS: _Readers = {name: key.read for name, key in KEYS.items()}
_INCIDENTAL = {"id", "hints", "explain", "mistakes", "targets", "roles", "concept", "after", "rejects"}
