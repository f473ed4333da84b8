"""Noticing that a lesson, or its data, has been saved."""

from collections.abc import AsyncIterator
from pathlib import Path

from watchfiles import DefaultFilter, awatch

from tutor.errors import TutorError

MOST_FOLDERS = 20
_SETTLE_MS = 30  # an editor may save in several steps


async def saves(folder: Path) -> AsyncIterator[None]:
    """The folder is watched, not the file, since many editors save by replacing it.

    The watch goes one level down and no further: a lesson may sit in a home folder.
    """
    below = [path for path in folder.glob("[!.]*/") if path.is_dir() and not path.is_symlink()]
    changes = awatch(
        folder,
        *sorted(below, key=lambda path: path.name != "data")[:MOST_FOLDERS],
        watch_filter=DefaultFilter(ignore_dirs=(), ignore_entity_patterns=(r"^[.#~]", r"~$")),
        step=_SETTLE_MS,
        recursive=False,
        ignore_permission_denied=True,
    )
    try:
        async for _ in changes:
            yield
    except (OSError, RuntimeError) as error:
        raise TutorError(f"saves cannot be followed: {error}", "Press r to read the lesson again.") from None
