"""What the languages' spellings share: identifiers, numbers, arithmetic and line breaks."""

import re
import textwrap
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction

from tutor.engine.numbers import spell
from tutor.engine.syntax import BINARY, COMPARISONS, UNARY, Call, Items, Literal, Name, Node, Operation
from tutor.engine.transforms import bin_names, constants

WIDTH = 76

_LONGEST_NAME = 28  # Stata allows 32, and a number may have to be added
_LARGEST_DENOMINATOR = 1_000_000
_IN_WORDS = {">=": "from", "<=": "to", "==": "is", "!=": "not", ">": "over", "<": "under", "^": "pow"}


class Identifiers:
    """Deals out names that are plain in every language, so that users' text need never be code."""

    def __init__(self, reserved: Collection[str] = ()) -> None:
        self._taken = set(reserved)

    def is_free(self, name: str) -> bool:
        return name not in self._taken and name == slug(name)

    def reserve(self, names: Iterable[str]) -> None:
        self._taken.update(names)

    def new(self, wanted: str) -> str:
        stem = name = slug(wanted)
        count = 1
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        return name


def slug(text: str) -> str:
    """An identifier that recalls some text.

    >>> [slug(text) for text in ("body_mass", "Größe (cm)", "age > 50", "2024", "体重")]
    ['body_mass', 'Groe_cm', 'age_over_50', 'v2024', 'v']
    """
    text = re.sub("[<>=!]=|[<>^]", lambda sign: f" {_IN_WORDS[sign[0]]} ", text)
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[A-Za-z0-9]+", plain))
    return (name if name[:1].isalpha() else f"v{name}")[:_LONGEST_NAME].rstrip("_")


def exactly(value: float) -> str:
    """A code or a weight, as a fraction where that is exact and shorter.

    >>> [exactly(x) for x in (-1.5, -146 / 119, 2**0.5)]
    ['-1.5', '-146/119', '1.4142135623731']
    """
    decimal, fraction = f"{value + 0.0:.14g}", Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    is_exact = abs(fraction - Fraction(value)) <= 1e-14 * abs(value)
    return str(fraction) if is_exact and len(str(fraction)) + 4 < len(decimal) else decimal


def signed_terms(terms: Iterable[tuple[float, str]]) -> list[str]:
    """A weighted sum, in the pieces between which a line may break."""
    pieces: list[str] = []
    for weight, name in terms:
        if weight:
            size = "" if exactly(abs(weight)) == "1" else f"{exactly(abs(weight))}*"
            sign = ("- " if weight < 0 else "+ ") if pieces else "-" * int(weight < 0)
            pieces.append(f"{sign}{size}{name}")
    return pieces or ["0"]


def filled(pieces: Iterable[str], first: str = "", later: str = "", spare: int = 0) -> list[str]:
    """Pieces joined by spaces, on lines that start with `first` and then with `later`."""
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + 1 + len(piece) + spare <= WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append((later if lines else first) + piece)
    return lines


def enclosed(opening: str, items: Sequence[str], closing: str, step: str) -> list[str]:
    """Items between brackets: on one line if they fit, and else filling indented lines."""
    if len(line := f"{opening}{', '.join(items)}{closing}") <= WIDTH:
        return [line]
    margin = opening[: len(opening) - len(opening.lstrip())]
    return [opening, *filled(with_commas(items), margin + step, margin + step), margin + closing]


def with_commas(items: Sequence[str]) -> list[str]:
    return [f"{item}," for item in items[:-1]] + list(items[-1:])


def comment(text: str, mark: str = "#") -> list[str]:
    """Only for our own words and identifiers."""
    return [f"{mark} {line}" for line in textwrap.wrap(text, WIDTH - 2)]


def is_condition(node: Node) -> bool:
    return isinstance(node, Operation) and node.operator in (*COMPARISONS, "and", "or", "not")


class Dialect(ABC):
    """Spells a formula's transforms. `column` spells one of the data's columns."""

    POWER = "^"
    NOT = "!"

    def __init__(self, column: Callable[[str], str]) -> None:
        self.column = column

    @abstractmethod
    def text(self, text: str) -> str:
        """A string literal."""

    @abstractmethod
    def call(self, function: str, argument: Node) -> str: ...

    @abstractmethod
    def mean(self, argument: Node) -> str: ...

    @abstractmethod
    def cut(self, argument: Node, breaks: Sequence[str], names: Sequence[str]) -> str: ...

    def counted(self, condition: str) -> str:
        """A condition as 1 or 0."""
        return f"({condition})"

    def spell(self, node: Node, above: int = 0) -> str:
        match node:
            case Literal(value):
                return self.text(value) if isinstance(value, str) else spell(value)
            case Name(name):
                return self.column(name)
            case Call(Name("I"), (inner,)):
                return self.spell(inner, above)
            case Call(Name("center"), (inner,)):
                text, rank = f"{self.spell(inner, BINARY['-'])} - {self.mean(inner)}", BINARY["-"]
            case Call(Name("cut"), (inner, Items() as items)):
                breaks = sorted(set(constants(items)))
                return self.cut(inner, [*map(spell, breaks)], [*map(self.text, bin_names(breaks))])
            case Call(Name(function), (inner,)):
                return self.call(function, inner)
            case Operation() if is_condition(node):
                return self.counted(self._truth(node))
            case Operation(operator, (operand,)):
                text, rank = operator + self.spell(operand, UNARY[operator] + 1), UNARY[operator]
            case Operation(operator, (left, right)):
                rank, sign = BINARY[operator], self.POWER if operator == "^" else f" {operator} "
                text = self.spell(left, rank + (operator == "^")) + sign + self.spell(right, rank + 1)
            case _:
                raise AssertionError("the engine has already refused any other transform")
        return f"({text})" if rank < above else text

    def term(self, node: Node) -> str:
        """A transform inside a formula, where arithmetic needs I(...) around it."""
        is_arithmetic = not isinstance(node, Call) or node.function in (Name("I"), Name("center"))
        return f"I({self.spell(node)})" if is_arithmetic else self.spell(node)

    def _truth(self, node: Node) -> str:
        match node:
            case Operation("not", (operand,)):
                return f"{self.NOT}({self._truth(operand)})"
            case Operation("and" | "or" as operator, (left, right)):
                return f"({self._truth(left)}) {'&' if operator == 'and' else '|'} ({self._truth(right)})"
            case Operation(operator, (left, right)) if operator in COMPARISONS:
                return f"{self.spell(left)} {operator} {self.spell(right)}"
        return f"{self.spell(node)} != 0"
