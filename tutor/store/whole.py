"""Writing a file whole or not at all."""

import os
from pathlib import Path

PRIVATE = 0o600


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """A reader sees the old file or the new one, never half of either."""
    draft = path.with_name(f".tutor-{os.urandom(6).hex()}")
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
