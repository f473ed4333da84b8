"""A model as a Stata do-file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import PurePath

from tutor.engine.model import Model
from tutor.engine.numbers import listed, spell
from tutor.engine.syntax import Call, Name, Node, descend
from tutor.engine.table import Labels
from tutor.engine.variables import Factor
from tutor.lab.code.recipe import Coded, Recipe, is_tidy
from tutor.lab.code.source import Source
from tutor.lab.code.writing import Dialect, comment, exactly, filled, signed_terms, slug

_RESERVED = ("byte", "double", "float", "if", "in", "int", "long", "strL", "using", "with")
_STRING_TYPES = tuple(f"str{width}" for width in range(1, 2046))
# Stata expands $ and ` even between quotes, and may take // or /* for a comment.
_SPECIAL = re.compile(r"""["`$\\]|/(?=[/*])|(?<=\*)/|^ | $""")
_FUNCTIONS = {"log": "ln", "lower": "ustrlower"}
_ENCODINGS = {"utf-8-sig": "utf-8", "cp1252": "windows-1252"}


class _Stata(Dialect):
    def __init__(self, column: Callable[[str], str], means: dict[Node, str]) -> None:
        super().__init__(column)
        self._means = means

    def text(self, text: str) -> str:
        return _text(text)

    def call(self, function: str, argument: Node) -> str:
        if function == "log2":
            return f"(ln({self.spell(argument)}) / ln(2))"
        return f"{_FUNCTIONS.get(function, function)}({self.spell(argument)})"

    def mean(self, argument: Node) -> str:
        return self._means[argument]

    def cut(self, argument: Node, breaks: Sequence[str], names: Sequence[str]) -> str:
        tests = (
            f"cond({self.spell(argument)} <= {edge}, {name},"
            for edge, name in zip(breaks, names, strict=False)
        )
        return " ///\n    ".join(tests) + f" {names[-1]}{')' * len(breaks)}"


def write(model: Model, file: str | None) -> list[list[str]]:
    recipe = Recipe(
        model, file, (*_RESERVED, *_STRING_TYPES), not _suits_factor_notation(model), inline=False
    )
    numbered = {coded.name: recipe.identifiers.new(f"{coded.name} n") for coded in recipe.factors.values()}
    return [[*_data(recipe)], [*_variables(recipe, numbered)], [*_fit(recipe, numbered)]]


def _suits_factor_notation(model: Model) -> bool:
    """i.g is dummy coding. Only for a lone factor is ibn.g sure to give the columns that R does."""
    design = model.design
    is_lone = len(model.variables) == 1
    are_dummies = all(
        (coding := design.coding_in_use(factor)) is None or coding.name == "Treatment"
        for factor in design.codings
    )
    has_full = any(part.is_in_full for block in design.blocks for part in block.parts)
    is_regular = not (model.constraints or model.solution.omitted.any()) and is_tidy(model)
    return is_regular and are_dummies and (is_lone or not has_full)


def _is_plain(text: str) -> bool:
    return text.isprintable() and not _SPECIAL.search(text)


def _text(text: str) -> str:
    if _is_plain(text):
        return f'"{text}"'
    escaped = (
        c if c.isalnum() or c == " " else f"\\u{ord(c):04x}" if ord(c) < 0x10000 else f"\\U{ord(c):08x}"
        for c in text
    )
    return f'ustrunescape("{"".join(escaped)}")'


def _command(pieces: Iterable[str]) -> list[str]:
    *lines, last = filled(pieces, "", "    ", spare=4)
    return [*(f"{line} ///" for line in lines), last]


def _data(recipe: Recipe) -> Iterator[str]:
    yield from _reading(recipe.source, recipe) if recipe.source else _typing(recipe)
    if recipe.model.dropped:
        yield from _command(f"drop if missing({', '.join(recipe.columns.values())})".split())


def _typing(recipe: Recipe) -> Iterator[str]:
    """`input` takes only plain strings, so any other is entered as a number in quotes, and then put right."""
    mark = "#" * (1 + max((level.count("#") for level in recipe.levels), default=0))
    awkward = sorted(level for level in recipe.levels if not _is_plain(level))
    stand_ins = {level: f"{mark}{index}" for index, level in enumerate(awkward, 1)}
    declared, columns, repairs = [], [], []
    for old, new in recipe.columns.items():
        column = recipe.table.column(old)
        cells = [column.cell(row) for row in range(len(column))]
        if isinstance(column, Labels):
            texts = ["" if cell is None else stand_ins.get(str(cell), str(cell)) for cell in cells]
            declared.append(f"str{max(1, *(len(text.encode()) for text in texts))} {new}")
            columns.append([f'"{text}"' for text in texts])
            wanted = [level for level in column.levels if level in stand_ins]
            repairs += [f'replace {new} = {_text(one)} if {new} == "{stand_ins[one]}"' for one in wanted]
        else:
            declared.append(f"double {new}")
            columns.append(["." if cell is None else spell(float(cell)) for cell in cells])
    yield from ("clear", *_command(["input", *declared]))
    yield from (" ".join(row) for row in zip(*columns, strict=True))
    yield from ("end", *repairs)


def _reading(source: Source, recipe: Recipe) -> Iterator[str]:
    yield from comment(recipe.warning, "*")
    file = PurePath(source.file).as_posix()
    if not _is_plain(file):
        file = "data." + slug(PurePath(file).suffix)
        yield from comment(f"Stata would misread this file's name, so copy it to {file} first.", "*")
    places = {name: source.header.index(name) for name in recipe.columns}
    if source.is_workbook:
        yield from _command([f'import excel using "{file}",', "cellrange(A2)", "clear"])
        yield from _renaming(recipe, {name: _sheet_column(place) for name, place in places.items()})
    else:
        separator = source.separator.replace("\t", "\\t")
        options = [
            f'delimiters("{separator}")',
            f'encoding("{_ENCODINGS.get(source.encoding, source.encoding)}")',
        ]
        options += (
            ["varnames(nonames)", "rowrange(2)"] if recipe.renamed else ["varnames(1)", "case(preserve)"]
        )
        yield from _command(
            [f'import delimited using "{file}",', *options, "bindquote(strict)", "stringcols(_all)", "clear"]
        )
        if recipe.renamed:
            yield from _renaming(recipe, {name: f"v{place + 1}" for name, place in places.items()})
    numbers = [new for old, new in recipe.columns.items() if old not in recipe.texts]
    if numbers:
        options = ["replace", "force", *["dpcomma"] * (source.decimal == ",")]
        yield from _command(["destring", *numbers[:-1], f"{numbers[-1]},", *options])
    for old, new in recipe.columns.items():
        gaps = [gap for gap in source.gaps if gap] if recipe.table.column(old).missing.any() else []
        if new in numbers:  # destring has seen to any gap that is not a number
            codes = [
                gap.strip().replace(",", ".") for gap in gaps if re.fullmatch(r" *-?[0-9]+([.,][0-9]+)?", gap)
            ]
            yield from (f"replace {new} = . if {new} == {code}" for code in codes)
        else:
            yield from [f"replace {new} = strtrim({new})"] * source.is_padded
            yield from (f'replace {new} = "" if {new} == {_text(gap)}' for gap in gaps)
    yield from (f"replace {name} = 1 - {name}" for name in map(recipe.columns.get, source.flipped))


def _renaming(recipe: Recipe, imported: dict[str, str]) -> Iterator[str]:
    """By place, since Stata would respell an awkward name in ways of its own."""
    yield from _command(["keep", *imported.values()])
    yield from _command(
        f"rename ({' '.join(imported.values())}) ({' '.join(recipe.columns.values())})".split()
    )


def _sheet_column(place: int) -> str:
    """The letters of a worksheet's column.

    >>> _sheet_column(0), _sheet_column(27)
    ('A', 'AB')
    """
    return (_sheet_column(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def _variables(recipe: Recipe, numbered: dict[str, str]) -> Iterator[str]:
    means: dict[Node, str] = {}
    dialect = _Stata(recipe.columns.__getitem__, means)
    texts = {coded.name for coded in recipe.factors.values() if coded.is_text}
    for name, source in recipe.derived.items():
        for node in reversed([*descend(source)]):  # the innermost first
            if isinstance(node, Call) and node.function == Name("center") and node.arguments[0] not in means:
                inner = dialect.spell(node.arguments[0])
                means[node.arguments[0]] = mean = recipe.identifiers.new(f"mean {inner}")
                yield f"egen double {mean} = mean({inner})"
        yield f"generate {'' if name in texts else 'double '}{name} = {dialect.spell(source)}"
    for coded in recipe.factors.values():
        yield from _numbering(coded, numbered[coded.name])
    if not recipe.by_hand:
        return
    titles = [coded.title for coded in recipe.factors.values() if coded.scheme != "Treatment"]
    lack = f"has no {listed([*dict.fromkeys(titles)])}" if titles else "may choose other columns here"
    if recipe.built:
        yield from comment(f"Stata's i. notation {lack}, so the columns are made by hand.", "*")
    for built in recipe.built:
        tests = (f"({numbered[built.factor.name]} == {index})" for index in range(1, len(built.codes) + 1))
        yield from _command(
            [f"generate double {built.name} =", *signed_terms(zip(built.codes, tests, strict=True))]
        )


def _numbering(coded: Coded, name: str) -> Iterator[str]:
    """The levels as 1, 2, 3, in our order."""
    if coded.is_text and all(map(_is_plain, coded.levels)):
        labels = (f'{index} "{level}"' for index, level in enumerate(coded.levels, 1))
        yield from _command([f"label define {name}", *labels])
        yield f"encode {coded.name}, generate({name}) label({name})"
        return
    yield f"generate int {name} = ."
    for index, level in enumerate(coded.spelt(_text), 1):
        yield f"replace {name} = {index} if {coded.name} == {level}"


def _fit(recipe: Recipe, numbered: dict[str, str]) -> Iterator[str]:
    model = recipe.model
    if recipe.by_hand:
        products = [[f"c.{name}" for name in term] for term in recipe.terms.values()]
    else:
        products = [
            [
                f"{'ibn' if part.is_in_full else 'i'}.{numbered[recipe.names[part.variable]]}"
                if isinstance(part.variable, Factor) and not part.variable.is_dummy
                else f"c.{recipe.names[part.variable]}"
                for part in block.parts
            ]
            for block in model.design.blocks
        ]
    terms = [
        "#".join(parts) if parts[1:] else "".join(parts).removeprefix("c.") or "_cons" for parts in products
    ]
    yield from comment(recipe.omission, "*")
    for index, (weights, value) in enumerate(recipe.constraints, 1):
        yield from _command(
            [f"constraint {index}", *signed_terms(zip(weights, terms, strict=True)), f"= {exactly(value)}"]
        )
    count = len(recipe.constraints)
    options = ["noconstant"] * (not model.formula.intercept)
    options += [f"constraints({f'1/{count}' if count > 1 else 1})", "collinear"] * bool(count)
    predictors = [term for term in terms if term != "_cons"]
    words = ["cnsreg" if count else "regress", recipe.names[model.outcome], *predictors]
    yield from _command([*words[:-1], words[-1] + "," * bool(options), *options])
