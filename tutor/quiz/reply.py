"""Reading the number that a learner typed: generously, but never by guessing."""

import re
import unicodedata

from tutor.engine.numbers import show
from tutor.engine.parser import parse
from tutor.engine.transforms import constant
from tutor.errors import TutorError
from tutor.values import frozen

MAX_NUMBER = 500  # characters in one number, its arithmetic included


@frozen
class Reply:
    """A `value` of None says "not identified". Only a plain number has `decimals` and significant `digits`.

    `37.8%` has the value 37.8. Only the question knows whether it stands for 0.378.
    """

    value: float | None
    decimals: int | None
    digits: int | None
    text: str
    is_percent: bool = False


_SYMBOLS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−➖ー", "-")
    | dict.fromkeys("×✕✖∗⋅", "*")
    | dict.fromkeys("÷⁄∕➗", "/")
    | dict.fromkeys("[{【〔⟮❨", "(")
    | dict.fromkeys("]}】〕⟯❩", ")")
    | dict.fromkeys("。٫", ".")
    | dict.fromkeys("≈≃≅", "=")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufe0f\ufeff", "")
    | {"’": "'", "➕": "+", "、": ",", "…": "..."}
)
_COUNTING = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = {"minus": "-", "negative": "-", "plus": "+", "positive": "+", "times": "*", "x": "*", "ln": "log"}
_WORDS |= {"over": "/", "divided by": "/", "e": "exp(1)"}

_NOT_IDENTIFIED = re.compile(
    r"(?:not[ _-]?|non-?|un-?|in)(?:identifi(?:ed|able)|estimable|determin(?:ed|able|ate))|\bn/?a\b"
    r"|can(?:'?t| ?not) (?:tell|say|be (?:identified|estimated|determined|known))"
)
_HEDGE = re.compile(
    r"^(?:(?:about|approx(?:imately|\.)?|around|roughly|exactly|maybe|i think|it'?s)\b\.? ?|~ ?)+"
)
_EQUALS = re.compile(r"=|(?<=[^\d ]):|(?<=[a-z]\d):| is | equals ")
# Numbers in a label are part of a name, as in b0, or in brackets, as in F(2, 330).
_LABEL = re.compile(r"(?:[^\W\d](?:\w|\^\(?2\)?|\([^()]*\)|[-+*/' ]+(?![-+*/' \d]))*+)?")
# Only listed words are dropped, since any other might change the value: 4 thousand, 4 lower, 4 squared.
_UNIT = (
    r"(?:(?:percentage |log )?point|pt|unit|mark|gram|kilo(?:gram)?|pound|lb|(?:milli|centi)?met(?:re|er)"
    r"|dollar|euro|year|yr|month|week|day|hour|hr|minute|min|second|degree|leg|visit|row|column|cell|group"
    r"|level|parameter|coefficient|student|penguin|passenger)s?"
    r"|k?g|[mck]m|pp|usd|eur|gbp|df|dummies|people|inch(?:es)?|° ?[cf]?|degrees of freedom"
)
_UNITS = re.compile(rf"(?<=[\d).]) ?(?:{_UNIT})(?:(?: per | ?/ ?)(?:{_UNIT}))?$")
_PERCENT = re.compile(r" ?(?:%|per ?cent)$")
_CURRENCY = re.compile(r"(?<![\d.,])[$€£¥₹] ?(?=[-+(.\d])|(?<=\d) ?[$€£¥₹]$")

_MIXED = re.compile(r"(?<![\d.,/^])(\d+) (\d{1,2})/(\d+)(?![\d.,/^])")
_NUMERAL = re.compile(r"[.,]?\d(?:[.,' ]?\d)*")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_PLAIN = re.compile(r"[-+]?(?P<whole>\d*)\.?(?P<places>\d*)(?:e(?P<power>[-+]?\d+))?")
_ARITHMETIC = re.compile(r"(?:[-+*/^(). \d]|(?<=[\d.])e|(?:sqrt|exp|abs|log(?:2|10)?) ?\()+")


def read_number(text: str) -> Reply:
    """Read a number, arithmetic that gives one, or "not identified".

    >>> [read_number(text).value for text in ("b0 = 22", "3,5", "(4+6+8)/3", "−4 points", "cannot tell")]
    [22.0, 3.5, 6.0, -4.0, None]
    """
    *earlier, last = (part.strip() for part in _EQUALS.split(_tidied(text)))
    reply = _read(last)
    for part in earlier:
        if not _LABEL.fullmatch(part) and not _rounds_to(_read(part), reply):
            raise TutorError("The two sides of that = differ", "Type just your answer.")
    return reply


def read_numbers(text: str) -> list[Reply]:
    """Read a row of a table. With no space or semicolon, every comma separates, so check the count.

    >>> [[reply.value for reply in read_numbers(row)] for row in ("1 0 -1", "1,0,-1", "3,5; 2")]
    [[1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [3.5, 2.0]]
    """
    row = _NOT_IDENTIFIED.sub("na", _tidied(text))
    row = re.sub(r"^c?\(([^()]*)\)$", r"\1", row).strip(" ;,|")
    separators = (r"[;|]", r",(?!\d)|(?<![\d ]),", " ") if " " in row else (r"[;|]",)
    separator = next((one for one in separators if re.search(one, row)), ",")
    return [read_number(cell) for cell in re.split(separator, row)]


def _tidied(text: str) -> str:
    """Lower case and single spaces, with the ASCII form of whatever has one."""
    if len(text) > MAX_NUMBER:
        raise TutorError("That is too long to be a number", "Type just your answer.")
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda raised: f"^({unicodedata.normalize('NFKC', raised[0])})", text)
    text = re.sub(r"(?<![\d.,])(\d+)([¼-¾⅐-⅞])", r"(\1+\2)", text)
    return " ".join("".join(map(_plain_character, text)).translate(_SYMBOLS).lower().split())


def _plain_character(character: str) -> str:
    """NFKC alone would turn 1½ into 11/2, and 2₁ into 21."""
    if character.isdecimal():
        return str(int(character))
    form, plain = unicodedata.decomposition(character), unicodedata.normalize("NFKC", character)
    if form.startswith("<fraction>"):
        return f"({plain})"
    return plain if form.startswith(("<wide>", "<small>", "<narrow>")) else character


def _read(text: str) -> Reply:
    text = _HEDGE.sub("", text.rstrip(".? "))
    if not text:
        raise TutorError("There is no number there", "Type one, such as 4.5 or 46/3.")
    if _NOT_IDENTIFIED.fullmatch(text):
        return Reply(None, None, None, "not identified")
    text, percent_signs = _PERCENT.subn("", _CURRENCY.sub("", text))
    text = _as_arithmetic(_UNITS.sub("", text))
    value, is_percent = _value_of(text), bool(percent_signs)
    if plain := _PLAIN.fullmatch(text):
        decimals = max(0, len(plain["places"]) - int(plain["power"] or 0))
        digits = len((plain["whole"] + plain["places"]).lstrip("0")) or 1
        return Reply(value, decimals, digits, text.lstrip("+"), is_percent)
    return Reply(value, None, None, text if re.fullmatch(r"-?\d+/\d+", text) else show(value), is_percent)


def _as_arithmetic(text: str) -> str:
    """Respell words, mixed numbers and separators as the parser expects them."""
    if re.search(r"\d·\d|\([-+]?[\d.]+,[\d.]+\)|log.*,", text):
        raise TutorError("That could be one number or two", "Use a point for decimals, and * to multiply.")
    if re.match(r"over|times|[-+] ?/? ?-", text):
        raise _unreadable()
    text = re.sub(r"divided by|(?<![\d.])e\b|[a-df-z][a-z]*|e[a-z]+", _respelt, text).replace("·", "*")
    text = re.sub(r"√ ?([\d.,]*\d)", r"sqrt(\1)", text).replace("√", "sqrt")
    text = _MIXED.sub(_mixed_number, text)
    text = _NUMERAL.sub(lambda numeral: _without_separators(numeral[0]), text)
    return re.sub(r"^([-+]) ", r"\1", text)


def _respelt(found: re.Match[str]) -> str:
    word = found[0]
    # Brackets keep a word from joining its neighbours: "one 000" is not a thousand.
    return f"({_COUNTING.index(word)})" if word in _COUNTING else _WORDS.get(word, word)


def _mixed_number(found: re.Match[str]) -> str:
    whole, above, below = found.groups()
    return f"({whole}+{above}/{below})" if int(above) < int(below) else found[0]


def _without_separators(numeral: str) -> str:
    """A lone point is always a decimal point. A lone comma is one unless it could mark thousands."""
    if re.fullmatch(r"\d*\.?\d+", numeral):
        return numeral
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", numeral):
        readings = f"{numeral.replace(',', '')} or {numeral.replace(',', '.')}"
        raise TutorError(f"{numeral} could be {readings}", "Type it without the comma.")
    if grouped := _GROUPED.fullmatch(numeral):
        whole, separator, places = grouped.groups()
        return whole.replace(separator, "") + (f".{places}" if places else "")
    if re.fullmatch(r"\d*,\d+", numeral):
        return numeral.replace(",", ".")
    raise TutorError("That looks like more than one number", "Type just your answer.")


def _value_of(text: str) -> float:
    if not _ARITHMETIC.fullmatch(text):
        raise _unreadable()
    if text.count("(") != text.count(")"):
        raise TutorError("A bracket there has no partner", "Check the brackets.")
    if re.search(r"(?<![a-z\d])[\d.]+ ?\(|\) ?[(\d]", text):
        raise TutorError("A sign is missing beside a bracket", "Write 2 * (3 + 4), not 2(3 + 4).")
    try:
        tree = parse(text)
    except TutorError:
        raise _unreadable() from None
    try:
        return constant(tree) + 0.0
    except TutorError:
        raise TutorError("That has no value", "Look for a division by zero or a huge number.") from None


def _rounds_to(working: Reply, result: Reply) -> bool:
    if working.value is None or result.value is None:
        return working.value == result.value
    decimals = 9 if result.decimals is None else min(result.decimals, 9)
    return abs(working.value - result.value) < 10.0**-decimals


def _unreadable() -> TutorError:
    return TutorError("That does not read as one number", "Type just a number, such as -4.5 or 46/3.")
