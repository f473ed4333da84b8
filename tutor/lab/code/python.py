"""A model as Python code, for pandas and statsmodels."""

import keyword
import re
from collections.abc import Iterator, Sequence

from tutor.engine.model import Model
from tutor.engine.syntax import BINARY, Call, Name, Node, Operation, names_in
from tutor.engine.variables import Factor, Variable
from tutor.lab.code.recipe import Recipe, is_tidy, parts_of
from tutor.lab.code.source import Source
from tutor.lab.code.writing import WIDTH, Dialect, comment, enclosed, exactly, filled, signed_terms

_STEP = "    "
_SCHEMES = ("Sum", "Helmert", "Diff", "Poly")  # spelt alike in statsmodels
_IN_FORMULAS = (*_SCHEMES, "C", "I", "np", "center", "Intercept")
_RESERVED = (*keyword.kwlist, *_IN_FORMULAS)
_TAKEN_FOR_MISSING = re.compile(r"none|null|<?na>?|n/a|-?nan|.*#.*", re.IGNORECASE)  # by pandas, by default
_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "smf.": "import statsmodels.formula.api as smf",
    "ContrastMatrix(": "from patsy import ContrastMatrix",
}
_ESCAPES = {"\\": "\\\\", '"': '\\"'}


class _Python(Dialect):
    POWER = "**"
    NOT = "~"

    def text(self, text: str) -> str:
        return _text(text)

    def call(self, function: str, argument: Node) -> str:
        if function == "lower":
            return f"{self.spell(argument)}.str.lower()"
        return f"np.{function}({self.spell(argument)})"

    def mean(self, argument: Node) -> str:
        if names_in(argument):
            return f"{self.spell(argument, max(BINARY.values()) + 1)}.mean()"
        return self.call("mean", argument)

    def cut(self, argument: Node, breaks: Sequence[str], names: Sequence[str]) -> str:
        edges, labels = ", ".join(["-np.inf", *breaks, "np.inf"]), ", ".join(names)
        return f"pd.cut(\n{_STEP}{self.spell(argument)}, [{edges}],\n{_STEP}labels=[{labels}],\n)"

    def term(self, node: Node) -> str:
        if isinstance(node, Call) and node.function == Name("center"):
            return f"center({self.spell(node.arguments[0])})"
        return super().term(node)

    def counted(self, condition: str) -> str:
        return f"({condition}).astype(float)"  # a column of booleans would count as a factor


def write(model: Model, file: str | None) -> list[list[str]]:
    recipe = Recipe(model, file, _RESERVED, by_hand=not _suits_a_formula(model))
    contrasts = {
        factor: recipe.identifiers.new(f"{coded.name} codes")
        for factor, coded in recipe.factors.items()
        if not recipe.by_hand and coded.scheme not in ("Treatment", *_SCHEMES)
    }
    body = [
        [*_data(recipe)],
        [*_variables(recipe), *_contrasts(recipe, contrasts)],
        [*_fit(recipe, contrasts)],
    ]
    code = "\n".join(line for lines in body for line in lines)
    return [[line for use, line in _IMPORTS.items() if use in code], *body]


def _suits_a_formula(model: Model) -> bool:
    """statsmodels omits no column, and keeps to a factor's coding where R gives it plain dummies."""
    is_mixed = any(
        coding.name != "Treatment" and len({part.is_in_full for part in parts_of(model, factor)}) > 1
        for factor, coding in model.design.codings.items()
    )
    return not (model.constraints or model.solution.omitted.any() or is_mixed) and is_tidy(model)


def _reads_alike(node: Node) -> bool:
    """statsmodels has its own ways with the operators ^, / and -."""
    if not isinstance(node, Operation):
        return True
    return node.operator in "+*:" and all(map(_reads_alike, node.operands))


def _text(text: str) -> str:
    return '"' + "".join(_ESCAPES.get(c, c if c.isprintable() else ascii(c)[1:-1]) for c in text) + '"'


def _call(opening: str, items: Sequence[str], closing: str = ")") -> list[str]:
    return enclosed(opening, items, closing, _STEP)


def _data(recipe: Recipe) -> Iterator[str]:
    if source := recipe.source:
        yield from comment(recipe.warning)
        yield from _reading(source, recipe)
        yield from (f'd["{new}"] = d[{_text(old)}]' for old, new in recipe.renamed.items())
        yield from (f'd["{name}"] = 1 - d["{name}"]' for name in map(recipe.columns.get, source.flipped))
        # A formula would find a column named C before the function.
        if recipe.model.dropped or not {*source.header}.isdisjoint(_IN_FORMULAS):
            yield from _call("d = d[[", [*map(_text, recipe.columns.values())], "]].dropna()")
    else:
        yield "d = pd.DataFrame({"
        for old, new in recipe.columns.items():
            yield from _call(f'{_STEP}"{new}": [', recipe.cells(old, _text, "None"), "],")
        yield "}).dropna()" if recipe.model.dropped else "})"
    yield from (f'd["{name}"] = d["{name}"].astype(float)' for name in recipe.multiplied)


def _reading(source: Source, recipe: Recipe) -> list[str]:
    types = [f"{_text(name)}: str" for name in recipe.mistakable]
    is_strict = any(map(_TAKEN_FOR_MISSING.fullmatch, recipe.levels))
    is_wanted = {
        f"sep={_text(source.separator)}": source.separator != ",",
        f"decimal={_text(source.decimal)}": source.decimal != ".",
        f"encoding={_text(source.encoding)}": not source.encoding.startswith("utf-8"),
        "skipinitialspace=True": source.is_padded,
        "keep_default_na=False": is_strict,
        f"na_values=[{', '.join(map(_text, source.gaps))}]": bool(
            source.gaps if is_strict else {*source.gaps} - {"", "NA"}
        ),
        f"dtype={{{', '.join(types)}}}": bool(types),
    }
    reader = "read_excel" if source.is_workbook else "read_csv"
    return _call(f"d = pd.{reader}(", [_text(source.file), *(one for one in is_wanted if is_wanted[one])])


def _variables(recipe: Recipe) -> Iterator[str]:
    dialect = _Python(lambda name: f'd["{recipe.columns[name]}"]')
    yield from (f'd["{name}"] = {dialect.spell(node)}' for name, node in recipe.derived.items())
    for factor in recipe.factors.values():
        column = f'd["{factor.name}"]'
        if not factor.is_ready:
            yield from _call(f"{column} = pd.Categorical({column}, [", factor.spelt(_text), "])")
    for built in recipe.built if recipe.by_hand else ():
        column = f'd["{built.factor.name}"]'
        if built.level is None:
            codes = [*map(exactly, built.codes)]
            yield from _call(f'd["{built.name}"] = np.array([', codes, f"])[{column}.cat.codes]")
        else:
            level = built.factor.spelt(_text)[built.level]
            yield f'd["{built.name}"] = ({column} == {level}).astype(float)'


def _contrasts(recipe: Recipe, names: dict[Factor, str]) -> Iterator[str]:
    for factor, name in names.items():
        coded = recipe.factors[factor]
        yield f"{name} = ContrastMatrix(  # {coded.title}"
        yield from _call(f"{_STEP}[", [f"[{', '.join(map(exactly, row))}]" for row in coded.codes], "],")
        yield from _call(f"{_STEP}[", [_text(f"[{label}]") for label in coded.labels], "],")
        yield ")"


def _fit(recipe: Recipe, contrasts: dict[Factor, str]) -> Iterator[str]:
    dialect = _Python(recipe.columns.__getitem__)

    def spelt(variable: Variable) -> str:
        if isinstance(variable, Factor) and (coded := recipe.factors.get(variable)):
            coding = contrasts.get(variable, coded.scheme)
            return coded.name if coding == "Treatment" else f"C({coded.name}, {coding})"
        return recipe.names.get(variable) or dialect.term(variable.source)

    if recipe.by_hand:
        right = recipe.hand_side
    else:
        right = (
            recipe.right_side(spelt) if _reads_alike(recipe.model.formula.right) else recipe.expanded(spelt)
        )
    formula = [f"{spelt(recipe.model.outcome)} ~", *right]
    yield from comment(recipe.omission)
    if not recipe.constraints:
        yield from _with_text("fit = smf.ols(", formula, ").fit()")
        yield "print(fit.summary())"
    elif len(recipe.constraints) < len(recipe.terms):
        names = [":".join(term) or "Intercept" for term in recipe.terms.values()]
        sums = (
            (signed_terms(zip(weights, names, strict=True)), value) for weights, value in recipe.constraints
        )
        yield from comment("OLS takes no constraints, but a Gaussian GLM has the same estimates.")
        yield from _with_text("model = smf.glm(", formula, ")")
        equations = [_text(f"{' '.join(terms)} = {exactly(value)}") for terms, value in sums]
        yield from _call("fit = model.fit_constrained([", equations, "])")
        yield "print(fit.summary())"
    else:
        yield from comment("The constraints fix every coefficient, so nothing is left to fit.")
        yield from _call("R = [", [f"[{', '.join(map(exactly, row))}]" for row, _ in recipe.constraints], "]")
        yield from _call(
            "b = np.linalg.solve(R, [", [exactly(value) for _, value in recipe.constraints], "])"
        )
        yield "print(b)"


def _with_text(opening: str, pieces: Sequence[str], closing: str) -> list[str]:
    """A call on a formula, which may be too long for one line, and the data."""
    if len(line := f'{opening}"{" ".join(pieces)}", data=d{closing}') <= WIDTH:
        return [line]
    *lines, last = filled(pieces, f'{_STEP}"', f'{_STEP}"', spare=2)
    return [opening, *(f'{line} "' for line in lines), f'{last}",', f"{_STEP}data=d,", closing]
