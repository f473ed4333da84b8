"""Model formulas: R's operators, expanded to a list of terms."""

from collections.abc import Iterable, Sequence
from dataclasses import field, replace
from functools import reduce
from typing import TypeAlias

from tutor.engine.codings import TREATMENT, level_named
from tutor.engine.parser import parse
from tutor.engine.syntax import (
    Call,
    Items,
    Literal,
    Name,
    Node,
    Operation,
    children,
    descend,
    names_in,
    unparse,
)
from tutor.engine.table import Labels, Table
from tutor.engine.work_limit import spend
from tutor.errors import Span, TutorError, pointing_at
from tutor.values import frozen

MAX_TERMS = 500

_FACTOR_MARKS = ("C", "factor")


@frozen
class Predictor:
    """One variable of a formula. Two that differ only in coding are equal, since they read the same data."""

    source: Node
    is_factor: bool
    order: tuple[str, ...] | None = None
    coding: Node = field(default=TREATMENT, compare=False)
    is_text: bool = field(default=False, compare=False)

    @property
    def name(self) -> str:
        """The stem of its coefficients' names."""
        node = self.source
        while isinstance(node, Call) and node.function.name in ("lower", "cut") and node.arguments:
            node = node.arguments[0]
        return label_of(node)

    @property
    def node(self) -> Node:
        """Its shortest spelling."""
        arguments = (self.source,) if self.coding == TREATMENT else (self.source, self.coding)
        if self.order:
            return Call(Name("C"), arguments, ((Name("levels"), Items(tuple(map(Literal, self.order)))),))
        is_plain = self.is_text == self.is_factor and self.coding == TREATMENT
        return self.source if is_plain else Call(Name("C"), arguments)


Term: TypeAlias = tuple[Predictor, ...]


@frozen
class Formula:
    """`terms` are in R's order. `right` is that side as it was written, so that edits keep its shape."""

    outcome: Node
    right: Node
    terms: tuple[Term, ...]
    intercept: bool
    leaves: dict[Node, Predictor] = field(compare=False, repr=False)

    def __str__(self) -> str:
        return f"{unparse(self.outcome)} ~ {unparse(self.right)}"

    @property
    def predictors(self) -> tuple[Predictor, ...]:
        return tuple(dict.fromkeys(predictor for term in self.terms for predictor in term))

    @property
    def columns(self) -> list[str]:
        """The columns of the data that it reads."""
        return names_in(Items((self.outcome, *(predictor.source for predictor in self.predictors))))

    def replacing(self, old: Predictor, new: Predictor) -> str:
        """This formula's text with one predictor spelt another way."""

        def swap(node: Node) -> Node:
            if isinstance(node, Operation):
                return replace(node, operands=tuple(map(swap, node.operands)))
            return new.node if self.leaves.get(node) == old else node

        return str(replace(self, right=swap(self.right)))

    def with_terms(self, terms: Iterable[Term], intercept: bool) -> str:
        """The text of a formula with this outcome and those terms."""
        parts = [":".join(unparse(predictor.node) for predictor in term) for term in terms]
        return f"{unparse(self.outcome)} ~ {' + '.join(parts if intercept else ['0', *parts]) or '1'}"


def label_of(node: Node) -> str:
    return node.name if isinstance(node, Name) else unparse(node)


def columns_in(node: Node) -> list[str]:
    """The columns that a parsed formula reads, known before the data are. A coding's name is not one.

    >>> columns_in(parse('log(y) ~ C(g, Sum) * x'))
    ['y', 'g', 'x']
    """
    if isinstance(node, Name):
        return [node.name]
    is_coded = isinstance(node, Call) and node.function.name in _FACTOR_MARKS
    return [name for child in children(node)[: 1 if is_coded else None] for name in columns_in(child)]


def term_name(term: Term) -> str:
    return ":".join(predictor.name for predictor in term)


def parse_formula(text: str, table: Table) -> Formula:
    """Expand a formula. The table says which columns are text, and what `.` stands for.

    >>> data = Table.of({"y": [1], "a": ["u"], "b": ["v"], "x": [2]})
    >>> [term_name(term) for term in parse_formula("y ~ a * b - a + x", data).terms]
    ['b', 'x', 'a:b']
    """
    try:
        return _expanded(text, table)
    except TutorError as error:
        raise _unquoted_name(error.span, table) or error from None


def _unquoted_name(fault: Span | None, table: Table) -> TutorError | None:
    """The real fault, if this one lies within a column's name that needs backticks and has none."""
    for name in sorted(table.columns, key=len, reverse=True):
        if fault and name[:1].isalpha() and (quoted := unparse(Name(name))) != name:
            start = fault.text.find(name, max(fault.start - len(name) + 1, 0), fault.start + len(name))
            if start >= 0 and fault.text.count("`", 0, start) % 2 == 0:
                remedy = f"Write {quoted}. In a shell, put such a formula in 'single quotes'."
                span = Span(fault.text, start, start + len(name))
                return TutorError("this column's name needs backticks", remedy, span=span)
    return None


def _expanded(text: str, table: Table) -> Formula:
    match parse(text):
        case Operation("~", (outcome, right)):
            pass
        case _:
            remedy = "Write the outcome, a ~, then the predictors: mass ~ species."
            raise TutorError("a formula needs a ~", remedy, span=Span.whole(text))
    if isinstance(outcome, Literal) or not names_in(outcome):
        remedy = "Name a column. A name with spaces goes in backticks, not quotes."
        raise TutorError("the outcome is not a column", remedy, span=outcome.span)
    for name in (part for part in descend(outcome) if isinstance(part, Name)):
        with pointing_at(name.span):
            table.column(name.name)
    right = _without_dots(right, [name for name in table.columns if name not in names_in(outcome)])
    expander = _Expander(table)
    expander.collect(right)
    order = list(dict.fromkeys(expander.leaves.values()))
    terms = tuple(
        tuple(predictor for predictor in order if predictor in term)
        for term in sorted(expander.expand(right), key=len)
    )
    for predictor in order:
        if predictor.source == outcome:
            message = f"{label_of(outcome)} cannot predict itself"
            raise TutorError(message, "Remove it from the right of the ~.", span=predictor.source.span)
    return Formula(outcome, right, terms, expander.intercept, expander.leaves)


def _without_dots(node: Node, others: Sequence[str]) -> Node:
    if isinstance(node, Operation):
        return replace(node, operands=tuple(_without_dots(operand, others) for operand in node.operands))
    if node == Name("."):
        with pointing_at(node.span):
            return parse(" + ".join(unparse(Name(name)) for name in others) or "1")
    return node


_Terms: TypeAlias = list[frozenset[Predictor]]


class _Expander:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.leaves: dict[Node, Predictor] = {}
        self.intercept = True

    def collect(self, node: Node) -> None:
        """Find the predictors. A factor's coding, named anywhere, holds wherever the factor appears."""
        if isinstance(node, Operation):
            for operand in _term_operands(node):
                self.collect(operand)
        elif isinstance(node, Name | Call):
            spend(20 + len(self.leaves))
            new = self._predictor(node)
            twins = [leaf for leaf, old in self.leaves.items() if _same_factor(old, new)]
            chosen = _reconcile(self.leaves[twins[0]], new, node) if twins else new
            self.leaves |= dict.fromkeys([*twins, node], chosen)

    def expand(self, node: Node, adding: bool = True) -> _Terms:
        if isinstance(node, Operation) and any(map(_is_amount, _term_operands(node))):
            raise _not_a_term(node)
        terms = list(dict.fromkeys(self._expand(node, adding)))
        spend(len(terms) ** 2 / 20)
        _check_count(len(terms), node)
        return terms

    def _expand(self, node: Node, adding: bool) -> _Terms:
        match node:
            case Name() | Call():
                return [frozenset([self.leaves[node]])]
            case Literal(0 | 1 as value):
                self.intercept = bool(value) == adding
                return []
            case Operation("+", operands):
                return [term for operand in operands for term in self.expand(operand, adding)]
            case Operation("-", (*kept, removed)):
                terms = self.expand(kept[0], adding) if kept else []
                gone = self.expand(removed, not adding)
                return [term for term in terms if term not in gone]
            case Operation(":" | "*" | "/" as operator, (first, second)):
                left, right = self.expand(first, adding), self.expand(second, adding)
                if operator == "/":
                    return left + _products([frozenset().union(*left)], right, node)
                return (left + right if operator == "*" else []) + _products(left, right, node)
            case Operation("^", (base, Literal(float(power)))) if power >= 1 and power.is_integer():
                terms = self.expand(base, adding)
                if len(terms) == 1 and power > 1:
                    remedy = f"For a power, write I({unparse(node)})."
                    raise TutorError(
                        "in a formula, ^ crosses terms; it is not a power", remedy, span=node.span
                    )
                rounds = range(min(int(power), len(terms)) - 1)
                return reduce(lambda crossed, _: _products(terms, crossed, node), rounds, terms)
            case Literal(str(text)):
                remedy = f"A column's name goes in backticks, not quotes: `{text}`."
                raise TutorError("this is not a term", remedy, span=node.span)
        raise _not_a_term(node)

    def _predictor(self, node: Name | Call) -> Predictor:
        if not isinstance(node, Call) or node.function.name not in _FACTOR_MARKS:
            is_text = self._is_text(node)
            return Predictor(node, is_text, is_text=is_text)
        options = {key.name: value for key, value in node.keywords}
        levels = options.pop("levels", Items(()))
        if options or not 1 <= len(node.arguments) <= 2 or not isinstance(levels, Items):
            remedy = 'Write C(g), C(g, Sum) or C(g, Treatment("b"), levels=["a", "b"]).'
            raise TutorError(f"{node.function.name} cannot take these arguments", remedy, span=node.span)
        source, coding = (*node.arguments, TREATMENT)[:2]
        order = tuple(map(level_named, levels.items)) or None
        return Predictor(source, True, order, coding, self._is_text(source))

    def _is_text(self, node: Node) -> bool:
        if isinstance(node, Name):
            with pointing_at(node.span):
                return isinstance(self._table.column(node.name), Labels)
        return isinstance(node, Call) and node.function.name in ("cut", "lower")


def _term_operands(node: Operation) -> tuple[Node, ...]:
    """All but the power of a `^`."""
    return node.operands[:1] if node.operator == "^" else node.operands


def _is_amount(node: Node) -> bool:
    """A number other than the 0 and 1 that stand for the intercept."""
    return isinstance(node, Literal) and isinstance(node.value, float) and node.value not in (0, 1)


def _not_a_term(node: Node) -> TutorError:
    arithmetic = node
    match node:
        # In `g + age - 40`, it is the last term that the number was meant for.
        case Operation("+" | "-", (Operation("+", (_, last)), amount)) if _is_amount(amount):
            arithmetic = replace(node, operands=(last, amount))
    remedy = f"Arithmetic goes inside I(...), as in I({unparse(arithmetic)})."
    return TutorError("this is not a term", remedy, span=node.span)


def _same_factor(one: Predictor, other: Predictor) -> bool:
    return one.is_factor and other.is_factor and one.source == other.source


def _reconcile(old: Predictor, new: Predictor, node: Node) -> Predictor:
    spellings = {(one.coding, one.order): one for one in (new, old) if one.order or one.coding != TREATMENT}
    if len(spellings) > 1:
        raise TutorError(f"{new.name} is coded in two ways", "Use one coding for it.", span=node.span)
    return next(iter(spellings.values()), old)


def _products(left: _Terms, right: _Terms, node: Node) -> _Terms:
    spend(len(left) * len(right))
    terms = list(dict.fromkeys(one | other for one in left for other in right))
    _check_count(len(terms), node)
    return terms


def _check_count(count: int, node: Node) -> None:
    if count > MAX_TERMS:
        raise TutorError(f"this makes more than {MAX_TERMS} terms", "Cross fewer predictors.", span=node.span)
