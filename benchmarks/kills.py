"""Kill the real program at random moments, and check that it lost nothing: `python -m benchmarks.kills`.

A learner answers as fast as the program replies. After each SIGKILL the store must be sound and hold every
answer that was marked on screen, and the next run must open at the same question with the same numbers.
"""

import argparse
import re
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.measure import TUTOR, machine, print_table
from benchmarks.pty_program import ENTER, Program
from tutor.store.progress import Store

MODES = ("plain", "full-screen")
KILLS_PER_STORE = 5  # the first of them while the store is being created
PATIENCE = 60  # seconds

_PAGES = 25
_PAGE = """
## Page {n}

```simulate d{n}
factors:
  shift: day, night
outcome:
  units: 100..900
rows: 3..4
```

```question
id: q{n}
ask: Question {n} has SSE {{{{ sse(fit("units ~ 1", d{n})) }}}} and mean {{{{ {mean} }}}}. What is the mean?
answer: {mean}
```
"""
_ASKED = re.compile(r"Question (\d+) has SSE (\S+) and mean (\S+)\. What")
_STYLE = re.compile(r"\x1b\[[\d;]*m")


class Asked(NamedTuple):
    number: str
    sse: str
    mean: str


class TimeIsUpError(Exception):
    pass


class Learner:
    """One store, and what its owner has seen on screen over all the runs."""

    def __init__(self, folder: Path, mode: str, chance: Random) -> None:
        self.tally: Counter[str] = Counter()
        self._folder, self._mode, self._chance = folder, mode, chance
        self._data = folder / "regression-tutor"
        self._asked: Asked | None = None
        self._typed = ""  # the last line typed at that question
        self._marked: set[tuple[str, str]] = set()
        self._stored: set[tuple[str, str]] = set()
        self._wrong = map(str, count(10_001))
        self._lesson = folder / "kills.md"
        pages = (_PAGE.format(n=n, mean=f'mean(fit("units ~ 1", d{n}))') for n in range(1, _PAGES + 1))
        self._lesson.write_text(f"---\ntitle: Kills\n---\n{''.join(pages)}")

    def live(self) -> None:
        for _ in range(KILLS_PER_STORE):
            self._run(self._answer_for_a_while if self._data.exists() else self._await_the_store)
            self.tally["Kills"] += 1
            self._check_store()
        self._run(self._await_a_question)
        self.tally["Answers marked, and all kept"] = len(self._marked)

    def _run(self, until_killed: Callable[[], None]) -> None:
        command = [TUTOR, "learn", str(self._lesson), *["--plain"] * (self._mode == "plain")]
        self._since, self._is_resumed = 0, False
        with Program(command, {"XDG_DATA_HOME": str(self._folder)}) as self._program:
            until_killed()
            assert self._program.process.poll() is None, f"it stopped by itself:\n{self._program.screen}"
            self._program.process.kill()
            self._program.process.wait()
            while self._program.read(0.01):
                self._look()

    def _await_the_store(self) -> None:
        deadline = time.monotonic() + PATIENCE
        while not self._data.exists() and time.monotonic() < deadline:
            time.sleep(0.0002)
        time.sleep(self._chance.expovariate(1 / 0.003))
        self.tally["Kills in the very first run"] += 1

    def _await_a_question(self) -> None:
        self._wait(lambda: self._is_resumed, time.monotonic() + PATIENCE)

    def _answer_for_a_while(self) -> None:
        is_early = self._chance.random() < 0.1  # perhaps while the last kill's journal is being rolled back
        if not is_early:
            self._await_a_question()
        deadline = time.monotonic() + self._chance.uniform(0, 0.6 if is_early else 0.3)
        try:
            self._wait(lambda: self._is_resumed, deadline)
            while True:
                self._move(deadline)
        except TimeIsUpError:
            pass

    def _move(self, deadline: float) -> None:
        asked = self._asked
        assert asked
        right = asked.mean if int(asked.number) < _PAGES else "again"
        line = self._chance.choices([next(self._wrong), right, "again"], [8, 1, 1])[0]
        self._typed, self._since = line, len(self._program.output)
        self._program.send(line + ENTER)
        if line != "again":
            self._wait(lambda: (f"q{asked.number}", line) in self._marked, deadline)
        if line == asked.mean and self._mode == "full-screen":
            self._program.send(ENTER)
        if line in (asked.mean, "again"):
            self._wait(lambda: self._asked != asked, deadline)

    def _wait(self, is_done: Callable[[], bool], deadline: float) -> None:
        while not is_done():
            if (left := deadline - time.monotonic()) <= 0 or not self._program.read(left):
                raise TimeIsUpError(self._program.output[-500:])
            self._look()

    def _look(self) -> None:
        """Take in all that has been written since the last line was typed."""
        text = _STYLE.sub("", self._program.output[self._since :].decode(errors="replace"))
        if self._asked and self._is_resumed:
            is_right = self._typed == self._asked.mean
            if ("Correct." if is_right else f"Not yet. {self._typed} ") in text:
                self._marked.add((f"q{self._asked.number}", self._typed))
        if found := _ASKED.findall(text):
            asked = Asked(*found[-1])
            if not self._is_resumed:
                self._check_resumption(asked)
            if asked != self._asked or not self._is_resumed:
                self._asked, self._typed, self._is_resumed = asked, "", True

    def _check_resumption(self, now: Asked) -> None:
        if (before := self._asked) is None:
            assert now.number == "1", f"began at {now}"
            return
        if (f"q{before.number}", before.mean) in self._stored:
            assert int(now.number) == int(before.number) + 1, f"answered {before}, and resumed at {now}"
        elif self._typed == "again":  # the new numbers may have been kept, and not yet shown
            assert now.number == before.number, f"left at {before}, and resumed at {now}"
        else:
            assert now == before, f"left at {before}, and resumed at {now}"
        self.tally["Runs that resumed in the right place"] += 1

    def _check_store(self) -> None:
        """On a copy, so that it is the program itself that must recover from a half-done write."""
        with tempfile.TemporaryDirectory() as copy:
            shutil.copytree(self._data, copy, dirs_exist_ok=True)
            self.tally["Kills in the middle of a write"] += any(Path(copy).glob("*-journal"))
            with closing(Store(Path(copy) / "progress.sqlite3")) as store:
                self._stored = {(attempt.question, attempt.reply) for attempt in store.attempts()}
                with store.reading("PRAGMA integrity_check") as rows:
                    assert rows in ([], [("ok",)]), rows
        assert self._marked <= self._stored, f"lost {self._marked - self._stored}"


def survive(mode: str, kills: int, seed: int = 0) -> Counter[str]:
    """What happened, in counts. Any loss is an AssertionError."""
    chance, tally = Random(seed), Counter[str]()
    while tally["Kills"] < kills:
        with tempfile.TemporaryDirectory() as folder:
            learner = Learner(Path(folder), mode, chance)
            learner.live()
            tally.update(learner.tally)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=150, help="in each mode")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tallies = [survive(mode, options.kills, options.seed) for mode in MODES]
    print(f"{machine()}.\n")
    rows = ([name, *(f"{tally[name]:,}" for tally in tallies)] for name in sorted(tallies[0]))
    print_table("SIGKILL at random moments", ("", *MODES), rows)


if __name__ == "__main__":
    main()
