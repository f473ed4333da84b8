"""A table to fill in, marked cell by cell."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby, islice
from typing import Self, TypeAlias

from tutor.course.figure import Number
from tutor.course.passage import Passage
from tutor.course.question import Question
from tutor.course.scope import Content, Scope
from tutor.engine.numbers import counted, listed, same, spell
from tutor.engine.syntax import unparse
from tutor.errors import TutorError
from tutor.quiz.kinds.blanks import Form
from tutor.quiz.kinds.numeric import NumericKey, check_identified, instruction_for, too_coarse
from tutor.quiz.mistakes.diagnosis import explain
from tutor.quiz.problem import Mark, Miss, Problem, Prompt, UnmarkableError, verbatim
from tutor.quiz.reply import Reply, read_number, read_numbers
from tutor.quiz.response import Response, Tabular

_Entries: TypeAlias = Mapping[int, Reply]  # by the blank's place in reading order

_EMPTY, _BETWEEN = "?", "; "
_ROW_BREAK = re.compile(r"[;|]|,\s|\s/\s")
_MOST_NAMED = 3


class FillProblem(Problem):
    """Fill in a table: all its blanks on one line, in reading order, or a row at a time.

    ```question
    id: cell-means
    given: coefficients(m)
    ask: What does the model predict for each cell?
    fill: cells(m, fitted=True)
    blanks: fitted
    decimals: 1
    ```

    Without `blanks`, the learner fills all of `design` or `codes`, the means of `cells` (or its fitted
    values, if it has them), the estimates of `coefficients`, and the predictions and residuals of `rows`.
    `blanks` lists headings, or titles such as `X'X`. Columns that would give the blanks away are left out.
    The point is earned only if no cell was ever wrong.
    """

    KEY = "fill"
    TAKES = ("blanks", "decimals", "unidentified")

    def __init__(self, question: Question, scope: Scope) -> None:
        super().__init__(question, scope)
        assert question.fill
        figure = scope.figure(question.fill)
        with question.keys.get("blanks", question.fill.source).blamed():
            self._form = Form.of(figure, question.blanks)
        self._blanks = self._form.blanks
        self._keys = [NumericKey(blank.number.quantity, question, scope) for blank in self._blanks]
        for key in self._keys:
            check_identified(key.quantity, question.fill, question)
        self._entries: _Entries = {}

    @property
    def prompt(self) -> Prompt:
        todo = self._todo
        row = self._by_row(todo)[0] if todo else []
        numbers = f"{len(row)} numbers" if row[1:] else "a number"
        if len(row) < len(todo):
            everything = "both" if len(todo) == 2 else f"all {len(todo)}"
            numbers += f" for {self._blanks[row[0]].row}, or {everything}"
        prompt = self._prompt(instruction_for(numbers, self.question), [key.quantity for key in self._keys])
        return replace(prompt, form=self._form.holding([self._entry(index) for index in self._all]))

    @property
    def key(self) -> str:
        return _BETWEEN.join(" ".join(map(self._key_text, row)) for row in self._by_row(self._all))

    def mark(self, reply: str) -> Mark:
        entries = self._read(reply)
        missed = [index for index, typed in entries.items() if not self._keys[index].accepts(typed)]
        wrong = [index for index in missed if not self._is_only_coarse(index, entries[index])]
        if missed and not wrong:
            raise too_coarse(entries[missed[0]].text, self.question)
        rest = self._with({i: typed for i, typed in entries.items() if i in wrong or i not in missed})
        if wrong:
            message, mistake = rest._point_out(wrong)
            return Mark(False, verbatim(message), mistake, rest, rest._record)
        if todo := rest._todo:
            return Mark(True, verbatim(f"Right so far, with {len(todo)} to go."), rest=rest, is_partial=True)
        return Mark(True, rest=rest, record=rest._record)

    def resumed(self, reply: str) -> Self:
        texts = enumerate(reply.split(_BETWEEN)[: len(self._blanks)])
        return self._with({index: read_number(text) for index, text in texts if text != _EMPTY})

    def misses(self, reply: str) -> Iterator[Miss]:
        for index, typed in self.resumed(reply)._entries.items():
            yield from self._keys[index].miss(typed)

    @property
    def response(self) -> Response:
        blanks = {Number.of(0).written(_EMPTY): key.response(partial(_diagnose, key)) for key in self._keys}
        return Tabular(self._form.holding(list(blanks)), blanks)

    @property
    def working(self) -> tuple[Content, ...]:
        """The whole table, and the working for the first blank that is not yet right."""
        table = self._form.holding([self._filled(index) for index in self._all])
        index = next(iter(self._todo), 0)
        if not self._keys[index].quantity.terms:
            return (table,)
        return table, verbatim(f"For {self._blanks[index].place}:", *self._keys[index].working.lines)

    @property
    def generated_hints(self) -> Sequence[Passage]:
        hinted = ((index, hints) for index in self._todo if (hints := self._keys[index].hints))
        return [
            verbatim(f"For {self._blanks[index].place}: {hint}")
            for index, hints in islice(hinted, 1)
            for hint in hints
        ]

    @cached_property
    def collisions(self) -> frozenset[str]:
        """One cell that tells a mistake from its key is enough."""
        if not self.must_tell:
            return frozenset()
        told = {one.name for key in self._keys for one in key.wrong_values if not key.may_pass(one.value)}
        return self.must_tell - told

    @property
    def numbers(self) -> Mapping[str, NumericKey]:
        return {blank.place: key for blank, key in zip(self._blanks, self._keys, strict=True)}

    def faults(self) -> Iterator[TutorError]:
        yield from super().faults()
        assert self.question.fill
        for figure in self.question.given:
            if unparse(figure.node) == unparse(self.question.fill.node):
                yield figure.source.error("this is the table to fill in", 'Remove it from "given".')

    @property
    def _all(self) -> list[int]:
        return list(range(len(self._blanks)))

    @property
    def _todo(self) -> list[int]:
        return [index for index in self._all if not self._is_right(index)]

    @property
    def _record(self) -> str:
        """Every entry so far, as `resumed` reads them."""
        texts = {
            i: self._key_text(i) if self._is_right(i) else _in_full(one) for i, one in self._entries.items()
        }
        return _BETWEEN.join(texts.get(index, _EMPTY) for index in self._all)

    def _with(self, entries: _Entries) -> Self:
        other = copy(self)
        other._entries = {**self._entries, **entries}
        return other

    def _is_right(self, index: int) -> bool:
        return index in self._entries and self._keys[index].accepts(self._entries[index])

    def _is_only_coarse(self, index: int, typed: Reply) -> bool:
        return self._keys[index].is_coarse(typed) and not self._keys[index].mistakes_behind(typed)

    def _by_row(self, indices: Sequence[int]) -> list[list[int]]:
        return [list(row) for _, row in groupby(indices, lambda index: self._blanks[index].line)]

    def _read(self, reply: str) -> _Entries:
        """A line may be split, and placed, in more than one way. If any of them is right, it was meant."""
        lists, error = _as_lists(reply)
        readings = [
            dict(zip(place, numbers, strict=True))
            for numbers in lists
            for place in self._places()
            if len(place) == len(numbers)
        ]
        if not readings:
            count = len(lists[0]) if lists else 0
            found = error.message if error else f"That is {counted(count, 'number')}"
            raise UnmarkableError(found, f"Type {self.prompt.instruction}, with spaces between numbers.")
        right = (one for one in readings if all(self._keys[i].accepts(typed) for i, typed in one.items()))
        return next(right, readings[0])

    def _places(self) -> Iterator[list[int]]:
        """The blanks that a line may be for: all, the next few rows of those left, or the next row whole."""
        yield self._all
        rows = self._by_row(self._todo)
        for count in range(len(rows)):
            yield [index for row in rows[: count + 1] for index in row]
        yield from (row for row in self._by_row(self._all) if rows and rows[0][0] in row)

    def _point_out(self, wrong: Sequence[int]) -> tuple[str, str | None]:
        places = [self._blanks[index].place for index in wrong]
        if len(places) > _MOST_NAMED:
            message = f"{len(places)} cells are wrong, and are marked in the table."
        else:
            message = f"Look again at {listed([f'({place})' for place in places] if places[1:] else places)}."
        for index in wrong:
            if known := _diagnose(self._keys[index], self._entries[index]):
                return f"{message} {known.message}", known.mistake
        return message, None

    def _key_text(self, index: int) -> str:
        """As the figure writes it, such as -2/3, unless that is rounded."""
        key, written = self._keys[index], self._blanks[index].number.text
        if not key.quantity.is_identified:
            return "NA"
        with suppress(TutorError):
            if same(read_number(written).value or 0, key.quantity.value):
                return written
        return str(key)

    def _filled(self, index: int) -> Number:
        number = replace(self._blanks[index].number, changed=False)
        return (
            replace(number, text=self._key_text(index), tone="strong")
            if number.quantity.is_identified
            else number
        )

    def _entry(self, index: int) -> Number:
        if self._is_right(index):
            return self._filled(index)
        typed = self._entries.get(index)
        return Number.of(0, tone="caution").written(f"✗ {typed.text}" if typed else _EMPTY)


def _diagnose(key: NumericKey, typed: Reply) -> Mark | None:
    found = key.mistakes_behind(typed)
    return Mark(False, verbatim(explain(typed.text, found)), found[0].name) if found else None


def _in_full(typed: Reply) -> str:
    """The text of arithmetic is its rounded result, which might be right when it is read back."""
    is_exact = typed.value is None or read_number(typed.text).value == typed.value
    return (typed.text if is_exact else spell(typed.value or 0)) + "%" * typed.is_percent


def _as_lists(reply: str) -> tuple[list[list[Reply]], TutorError | None]:
    """Each way to read a line as numbers, the likeliest first; or, if there is none, why not."""
    readers: list[Callable[[str], list[Reply]]] = [
        lambda line: [one for row in _ROW_BREAK.split(line) if row.strip() for one in read_numbers(row)],
        read_numbers,
        lambda line: [read_number(line)],
    ]
    lists, errors = [], []
    for read in readers:
        try:
            lists.append(read(reply))
        except TutorError as error:
            errors.append(error)
    return lists, None if lists else errors[0]
