"""Any text, spelt for a terminal that has only ASCII."""

import re
import unicodedata

_WORDS = {
    "≤": "<=", "≥": ">=", "≠": "!=", "≡": "==", "±": "+/-", "∓": "-/+", "…": "...", "⋯": "...", "—": "--",
    "→": "->", "←": "<-", "↔": "<->", "⇒": "=>", "⇐": "<=", "⇔": "<=>", "↦": "->", "≪": "<<", "≫": ">>",
    "∑": "sum", "∏": "prod", "∫": "integral", "√": "sqrt", "∞": "infinity", "∂": "d", "∈": "in",
    "∉": "not in", "⊥": "_|_", "‖": "||", "∥": "||", "″": "''", "ß": "ss", "æ": "ae", "œ": "oe",
    "£": "GBP", "€": "EUR", "°": "deg", "λ": "lambda", "Λ": "Lambda", "ς": "sigma", "∝": "prop. to",
    "∇": "grad", "∀": "for all ", "∃": "exists ", "∅": "{}", "⊗": "(x)", "∪": "union", "∩": "intersect",
    "⊂": "subset", "⊆": "subset", "⌊": "floor(", "⌋": ")", "⌈": "ceil(", "⌉": ")",
}  # fmt: skip
# One character for one, so that plots and tables keep their shape.
_LOOKALIKES = {
    "-": "−–‐‑─━╌╍┄┅┈┉╴╶╸╺",
    "|": "│┃║╎╏┆┇┊┋╵╷╹╻∣⎢⎥⎜⎟⎪▏▕▎▌▐",
    "=": "═",
    "x": "×✗✘✕╳",
    "~": "≈∼≃",
    "*": "·⋅•●∗★◆◉∙",
    "%": "◐",
    "o": "○◦◯◇□∘ø",
    "+": "✓✔",
    ">": "▶►▸▷›»❯↪⟩",
    "<": "◀◄◂◁‹«⟨",
    "^": "▲△▴↑",
    "v": "▼▽▾↓",
    "#": "■▪",
    ".": "░",
    ":": "⋮▒",
    "'": "‘’′",
    '"': "“”",
    "/": "÷⁄╱⎛⎠⎧⎭",
    "\\": "╲⋱⎞⎝⎫⎩",
    "[": "⎡⎣",
    "]": "⎤⎦",
    "{": "⎨",
    "}": "⎬",
    "T": "⊤",
    "l": "ł",
    "L": "Ł",
    "O": "Ø",
}
_SPELLINGS = _WORDS | {symbol: plain for plain, symbols in _LOOKALIKES.items() for symbol in symbols}
_DECORATIONS = {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "\u0303": "tilde"}

# On a letter that stands alone, a bar or a hat is notation. Inside a word it is an accent.
_DECORATED = re.compile("(?<![A-Za-z\u0300-\u036f])([^\\W\\d_])([\u0302-\u0305])(?![A-Za-z])")
_SUBSCRIPT = re.compile("[₀-₎ₐ-ₜᵢ-ᵪⱼ]+")
_SUPERSCRIPT = re.compile("[⁰ⁱ¹²³⁴-ⁿᴬ-ᵡʰ-ʸˡ-ˣᶜᶠᶻ]+")


def to_ascii(text: str) -> str:
    """Spell out notation, drop accents, and put `?` for what is left.

    >>> to_ascii("β₀ ≈ ȳ − 2 × xᵢ², Zoë")
    'beta0 ~ ybar - 2 x x_i^2, Zoe'
    """
    if text.isascii():
        return text
    text = text.replace("≠", _WORDS["≠"]).replace("∉", _WORDS["∉"])  # decomposing would lose the stroke
    text = unicodedata.normalize("NFD", text)
    text = _DECORATED.sub(lambda found: found[1] + _DECORATIONS[found[2]], text)
    text = _SUBSCRIPT.sub(lambda found: found[0] if found[0].isdigit() else _script("_", found[0]), text)
    text = _SUPERSCRIPT.sub(lambda found: _script("^", found[0]), text)
    return "".join(map(_spell, text))


def _script(sign: str, small: str) -> str:
    return sign + (small if len(small) == 1 or small.lstrip("⁻").isdigit() else f"({small})")


def _spell(character: str) -> str:
    if character.isascii():
        return character
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    if (simpler := unicodedata.normalize("NFKD", character)) != character:
        return "".join(map(_spell, simpler))
    match unicodedata.name(character, "").split():
        case ["COMBINING", "LONG", "SOLIDUS", "OVERLAY"]:
            return "/"
        case ["COMBINING" | "VARIATION", *_]:
            return ""
        case ["GREEK", "SMALL", "LETTER", name]:
            return name.lower()
        case ["GREEK", "CAPITAL", "LETTER", name]:
            return name.title()
        case ["BOX", *_]:
            return "+"
        case [*_, "BLOCK" | "SHADE"]:
            return "#"
        case ["BRAILLE", *_]:
            return "."
    return "?"
