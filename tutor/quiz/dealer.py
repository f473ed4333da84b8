"""Dealing a lesson's simulated data, so that every question on it is fair."""

import json
from collections.abc import Callable, Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tutor.course.lesson import Lesson
from tutor.course.question import Question, fingerprint_of
from tutor.course.scope import Scope
from tutor.course.simulation import Simulation
from tutor.engine.table import Column, Labels, Numbers, Table
from tutor.engine.work_limit import OverworkError
from tutor.errors import TutorError
from tutor.quiz.problem import Problem
from tutor.quiz.records import Draw

MAX_DRAWS = 50
MAX_TRIES = 1000  # at meeting a block's `require`
_PROBES = 6  # a flaw of this many draws running is taken to be one of them all


class _Weight(IntEnum):
    SLIGHT = 1  # some known mistake gives the key
    STALE = 2  # the learner has met this key already
    GRAVE = 3  # a mistake that the author named gives the key, or there is no key


class _Flaw(NamedTuple):
    weight: _Weight
    question: str
    mistake: str = ""


class Dealer:
    """One learner's numbers for one lesson. A block is drawn when first needed, and then stays as drawn."""

    def __init__(self, lesson: Lesson, seed: int, draws: Mapping[str, Draw] | None = None) -> None:
        self.lesson, self.seed = lesson, seed
        self.draws = dict(draws or {})
        self.scope = Scope(lesson, self._table_of)
        self._problems: dict[Question, Problem] = {}

    def problem(self, question: Question) -> Problem:
        if question not in self._problems:
            self._problems[question] = _pose(question, self.scope)
        return self._problems[question]

    def blocks(self, question: Question) -> list[Simulation]:
        return self.lesson.simulations_behind(question.expressions)

    def draws_of(self, question: Question) -> dict[str, Draw]:
        """The draws that a question is posed on."""
        blocks = self.blocks(question)
        for block in blocks:
            self.scope.defined(block)
        return {block.name: self.draws[block.name] for block in blocks}

    def redraw(self, question: Question, is_stale: Callable[[Problem], bool]) -> None:
        """Deal a question's blocks again; if it can be done, so that the question is not stale."""
        self.scope.allowance.renew()
        for block in self.blocks(question):
            self.scope = self.scope.with_table(block, self._deal(block, {question: is_stale}))
        self._problems.clear()

    def _table_of(self, block: Simulation) -> Table:
        stored = self.draws.get(block.name)
        if stored and stored.fingerprint == fingerprint_of(block.source.text):
            return table_from_json(stored.table)
        return self._deal(block, {})

    def _deal(self, block: Simulation, staleness: Mapping[Question, Callable[[Problem], bool]]) -> Table:
        """Take the first draw with no flaw, or else the least flawed."""
        round_ = self.draws[block.name].round + 1 if block.name in self.draws else 0
        # A question on several blocks is judged with the last of them, once the others are settled.
        questions = [question for question in self.lesson.questions if self.blocks(question)[-1:] == [block]]
        tried: list[tuple[set[_Flaw], Table]] = []
        for table, scope in self._candidates(block, round_):
            found = {flaw for one in questions for flaw in _flaws(one, scope, staleness.get(one))}
            tried.append((found, table))
            best, chosen = min(tried, key=lambda pair: _worst_first(pair[0]))
            unavoidable = set.intersection(*(flaws for flaws, _ in tried))
            is_bearable = best == unavoidable and all(flaw.weight < _Weight.GRAVE for flaw in best)
            if not best or (is_bearable and len(tried) >= _PROBES):
                break
        self.draws[block.name] = Draw(fingerprint_of(block.source.text), round_, table_to_json(chosen))
        return chosen

    def _candidates(self, block: Simulation, round_: int) -> Iterator[tuple[Table, Scope]]:
        found = 0
        for attempt in range(MAX_TRIES):
            table = self.scope.draw(block, f"{self.seed}/{block.name}/{round_}/{attempt}")
            scope = self.scope.with_table(block, table)
            if block.require is None or scope.holds(block.require):
                yield table, scope
                if (found := found + 1) == MAX_DRAWS:
                    return
        if not found and block.require:
            raise block.require.source.error(f"this held on none of {MAX_TRIES} draws", "Loosen it.")


def _flaws(question: Question, scope: Scope, is_stale: Callable[[Problem], bool] | None) -> Iterator[_Flaw]:
    try:
        problem = _pose(question, scope)
        for name in problem.collisions:
            yield _Flaw(_Weight.GRAVE if name in problem.must_tell else _Weight.SLIGHT, question.id, name)
        if is_stale and is_stale(problem):
            yield _Flaw(_Weight.STALE, question.id)
    except OverworkError:
        raise
    except TutorError:
        yield _Flaw(_Weight.GRAVE, question.id)


def _worst_first(flaws: set[_Flaw]) -> list[_Weight]:
    return sorted((flaw.weight for flaw in flaws), reverse=True)


def _pose(question: Question, scope: Scope) -> Problem:
    from tutor.quiz.kinds.table import pose  # a lesson's first page seldom needs the marker

    return pose(question, scope)


def table_to_json(table: Table) -> str:
    return json.dumps(
        {
            name: {"levels": column.levels, "codes": column.codes.tolist()}
            if isinstance(column, Labels)
            else column.values.tolist()
            for name, column in table.columns.items()
        }
    )


def table_from_json(text: str) -> Table:
    columns: dict[str, Column] = {
        name: Labels(np.array(cells["codes"], dtype=np.int32), tuple(cells["levels"]), ordered=True)
        if isinstance(cells, dict)
        else Numbers(np.array(cells, dtype=float))
        for name, cells in json.loads(text).items()
    }
    return Table(columns)
