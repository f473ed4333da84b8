"""Work that may be slow, kept off the event loop."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any, TypeVar

from tutor.errors import TutorError
from tutor.tui.page import Page

_PATIENCE = 0.08  # seconds; work that ends sooner is shown in one paint, with no "working" before it
_MOST_WAITING = 64

_Result = TypeVar("_Result")


class Background:
    """Runs a page's jobs one at a time, in order, and redraws it after each."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._waiting: deque[Callable[[], Callable[[], object]]] = deque()
        self.is_busy = False

    def run(
        self,
        work: Callable[[], _Result],
        done: Callable[[_Result], object],
        failed: Callable[[TutorError], object],
    ) -> None:
        """`work` runs on a thread; then `done` or `failed` runs on the loop, before the next job starts."""

        def job() -> Callable[[], object]:
            try:
                result = work()
            except TutorError as error:
                problem = error
                return lambda: failed(problem)
            return lambda: done(result)

        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(job)
        if not self.is_busy:
            self._start()
        self._page.redraw()

    def _start(self) -> None:
        future: Future[Callable[[], object]] = Future()
        # A daemon, which a pool's threads are not, so that quitting never waits for it.
        Thread(target=_fulfil, args=(future, self._waiting.popleft()), daemon=True).start()
        self.is_busy = True
        if wait([future], 0 if self._waiting else _PATIENCE).done:
            self._finish(future)
        else:
            future.add_done_callback(lambda _: self._page.call_later(self._finish_late, future))

    def _finish(self, future: Future[Callable[[], object]]) -> None:
        self.is_busy = False
        future.result()()
        if self._waiting:
            self._start()

    def _finish_late(self, future: Future[Callable[[], object]]) -> None:
        self._finish(future)
        self._page.redraw()


def _fulfil(future: Future[Any], job: Callable[[], object]) -> None:
    try:
        future.set_result(job())
    except Exception as bug:  # raised again on the loop, where it is reported
        future.set_exception(bug)
