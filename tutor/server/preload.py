"""Work that is done once, before any fork, so that every student shares its results and its memory."""

import logging
import os
import pkgutil
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

from rich.cells import cell_len

from tutor.course.catalog import Course
from tutor.errors import TutorError
from tutor.quiz.session import Session
from tutor.store.classroom import class_course
from tutor.store.progress import Store
from tutor.tui.rehearsal import rehearse

_PACKAGES = ("engine", "files", "course", "quiz", "lab", "render", "plain", "tui")
_IMPORTED_LATE = ("difflib", "numpy.ma", "numpy.random")  # numpy.ma alone would cost each fork 4 MB

log = logging.getLogger(__name__)


class Shelf:
    """The course, read again only when a lesson file has changed."""

    def __init__(self) -> None:
        self._stamp: object = None
        self._course: Course | None = None

    def course(self, folder: Path) -> Course | None:
        """Its paths are relative to the new working folder, so that none shows where the server keeps it."""
        try:
            os.chdir(folder)
            stamp = folder, sorted((path.name, path.lstat().st_ctime_ns) for path in Path().glob("*.md"))
            if stamp != self._stamp:
                self._course, self._stamp = class_course(Path()), stamp
                for entry in self._course.entries:
                    _ = entry.front
        except (OSError, TutorError) as error:
            log.error("The course in %s cannot be opened: %s", folder, error)
            return None
        return self._course


def preload(course: Course | None) -> None:
    """Lessons are not kept parsed: that saves a fork 10 ms, and costs it 2 MB in copied pages."""
    for name in _PACKAGES:
        package = import_module(f"tutor.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for name in _IMPORTED_LATE:
        import_module(name)
    cell_len("→✓")  # loads the table of widths
    if course:
        with closing(Store(Path(":memory:"))) as store, suppress(TutorError):
            rehearse(Session(course, store))
