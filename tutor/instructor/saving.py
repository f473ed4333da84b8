"""Writing a file whole or not at all, and never over someone else's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tutor.errors import TutorError
from tutor.store.whole import write_whole

_HEAD = 512  # bytes; each of our files says what it is within so many


def check_ours(path: Path, is_ours: Callable[[bytes], object], kind: str, remedy: str) -> None:
    """Refuse a path that holds anything but an empty file, or one whose first bytes are ours."""
    with explained(path):
        if not path.exists() and not path.is_symlink():
            return
        if path.is_file():
            with path.open("rb") as file:
                if not (head := file.read(_HEAD)) or is_ours(head):
                    return
    raise TutorError(f"this already exists, and is not {kind}", remedy, file=str(path))


def save(path: Path, content: bytes) -> None:
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Check the path, its permissions and the space on the disk."
        raise TutorError(f"this cannot be written: {error.strerror}", remedy, file=str(path)) from None
