"""A model as R code."""

from collections.abc import Iterator, Sequence

from tutor.engine.model import Model
from tutor.engine.syntax import Node
from tutor.engine.variables import Variable
from tutor.lab.code.recipe import Coded, Recipe, is_as_written
from tutor.lab.code.source import Source
from tutor.lab.code.writing import (
    Dialect,
    Identifiers,
    comment,
    enclosed,
    exactly,
    filled,
    with_commas,
)

_STEP = "  "
_RESERVED = (
    *("if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"),
    *("Inf", "NaN", "NA", "stringsAsFactors"),
)
_CONTRASTS = {
    "Sum": "contr.sum",
    "Helmert": "contr.helmert",
    "Poly": "contr.poly",
    "Diff": "MASS::contr.sdif",
}
_ENCODINGS = {"utf-8-sig": "UTF-8-BOM", "utf-16": "UTF-16", "cp1252": "CP1252"}
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\0": ""}


class _R(Dialect):
    def text(self, text: str) -> str:
        return _text(text)

    def call(self, function: str, argument: Node) -> str:
        return f"{'tolower' if function == 'lower' else function}({self.spell(argument)})"

    def mean(self, argument: Node) -> str:
        return self.call("mean", argument)

    def cut(self, argument: Node, breaks: Sequence[str], names: Sequence[str]) -> str:
        edges, labels = ", ".join(["-Inf", *breaks, "Inf"]), ", ".join(names)
        return f"cut({self.spell(argument)}, c({edges}),\n{_STEP}labels = c({labels}))"

    def counted(self, condition: str) -> str:
        return f"as.numeric({condition})"  # a logical column would count as a factor


def write(model: Model, file: str | None) -> list[list[str]]:
    # Written out afresh, a product's columns may come in another order, and R would omit other ones.
    by_hand = bool(model.constraints) or (not is_as_written(model) and bool(model.solution.omitted.any()))
    recipe = Recipe(model, file, _RESERVED, by_hand)
    return [[*_data(recipe)], [*_variables(recipe)], [*_fit(recipe)]]


def _text(text: str) -> str:
    escaped = (_ESCAPES.get(c, c if c.isprintable() else f"\\U{{{ord(c):x}}}") for c in text)
    return f'"{"".join(escaped)}"'


def _vector(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"c({', '.join(items)})"


def _call(opening: str, items: Sequence[str], closing: str = ")") -> list[str]:
    return enclosed(opening, items, closing, _STEP)


def _data(recipe: Recipe) -> Iterator[str]:
    if source := recipe.source:
        yield from comment(recipe.warning)
        yield from _reading(source, recipe)
        yield from (f"d${new} <- d[[{_text(old)}]]" for old, new in recipe.renamed.items())
        yield from (f"d${name} <- 1 - d${name}" for name in map(recipe.columns.get, source.flipped))
        yield from (f"d${name} <- as.numeric(d${name})" for name in recipe.multiplied)
    else:
        yield "d <- data.frame("
        for (old, new), end in zip(
            recipe.columns.items(), with_commas([")"] * len(recipe.columns)), strict=True
        ):
            yield from _call(f"{_STEP}{new} = c(", recipe.cells(old, _text, "NA"), end)
        yield ")"
    if recipe.model.dropped and source:
        yield from _call("d <- na.omit(d[c(", [*map(_text, recipe.columns.values())], ")])")
    elif recipe.model.dropped:
        yield "d <- na.omit(d)"


def _reading(source: Source, recipe: Recipe) -> list[str]:
    gaps = _vector([*map(_text, source.gaps or [""])])
    if source.is_workbook:
        options = [f"na = {gaps}"] * bool(source.gaps) + ['.name_repair = "minimal"'] * bool(recipe.renamed)
        return _call("d <- readxl::read_excel(", [_text(source.file), *options])
    classes = [f'{_text(name)} = "character"' for name in recipe.mistakable]
    is_wanted = {
        f"sep = {_text(source.separator)}": source.separator != ",",
        f"dec = {_text(source.decimal)}": source.decimal != ".",
        f'fileEncoding = "{_ENCODINGS.get(source.encoding)}"': source.encoding in _ENCODINGS,
        "strip.white = TRUE": source.is_padded,
        f"na.strings = {gaps}": not {*source.gaps} <= {"NA"} or "NA" in recipe.levels,
        "check.names = FALSE": bool(recipe.renamed),
        f"colClasses = c({', '.join(classes)})": bool(classes),
    }
    return _call("d <- read.csv(", [_text(source.file), *(one for one in is_wanted if is_wanted[one])])


def _variables(recipe: Recipe) -> Iterator[str]:
    dialect = _R(lambda name: f"d${recipe.columns[name]}")
    yield from (f"d${name} <- {dialect.spell(node)}" for name, node in recipe.derived.items())
    for factor in recipe.factors.values():
        if not factor.is_ready:
            yield from _call(
                f"d${factor.name} <- factor(d${factor.name}, levels = c(", factor.spelt(_text), "))"
            )
        if not recipe.by_hand:
            yield from _contrasts(factor)
    for built in recipe.built if recipe.by_hand else ():
        name = built.factor.name
        if built.level is None:
            yield from _call(f"d${built.name} <- c(", [*map(exactly, built.codes)], f")[d${name}]")
        else:
            yield f"d${built.name} <- as.numeric(d${name} == {built.factor.spelt(_text)[built.level]})"


def _contrasts(factor: Coded) -> Iterator[str]:
    count, width = factor.codes.shape
    if factor.scheme in _CONTRASTS:
        yield f"contrasts(d${factor.name}) <- {_CONTRASTS[factor.scheme]}({count})"
    elif factor.scheme != "Treatment":
        how_many = f", how.many = {width}" * (width != count - 1)
        yield f"contrasts(d${factor.name}{how_many}) <- cbind(  # {factor.title}"
        labels = map(Identifiers(_RESERVED).new, factor.labels)
        for label, codes, end in zip(labels, factor.codes.T, with_commas([")"] * width), strict=True):
            yield from _call(f"{_STEP}{label} = c(", [*map(exactly, codes)], end)
        yield ")"


def _fit(recipe: Recipe) -> Iterator[str]:
    dialect = _R(recipe.columns.__getitem__)

    def spelt(variable: Variable) -> str:
        return recipe.names.get(variable) or dialect.term(variable.source)

    outcome = spelt(recipe.model.outcome)
    *terms, last = recipe.hand_side if recipe.by_hand else recipe.right_side(spelt)
    yield from comment(recipe.omission)
    if not recipe.constraints:
        yield from filled([f"{outcome} ~", *terms, f"{last},", "data = d)"], "fit <- lm(", " " * 10)
        yield "summary(fit)"
        return
    yield from filled(["~", *terms, f"{last},", "data = d)"], "X <- model.matrix(", " " * 18)
    yield from comment(
        "lm takes no constraints, so start from any b with R b = q, and fit what is left free."
    )
    rows = [f"c({', '.join(map(exactly, weights))})" for weights, _ in recipe.constraints]
    yield from _call("R <- rbind(", rows)
    yield from _call("q <- c(", [exactly(value) for _, value in recipe.constraints])
    yield "start <- MASS::ginv(R) %*% q"
    yield "free <- MASS::Null(t(R))"
    yield f"fit <- lm.fit(X %*% free, drop(d${outcome} - X %*% start))"
    yield "b <- setNames(drop(start + free %*% coef(fit)), colnames(X))"
    yield "b"
