"""Whether the learner is a guest on a class server, with no shell and no use for its paths."""

import os
from functools import lru_cache

from tutor.errors import TutorError

HOSTED = "TUTOR_HOSTED"


def is_hosted() -> bool:
    return HOSTED in os.environ


def as_shown(error: TutorError) -> TutorError:
    """A lesson's fault quotes its source, perhaps a key. A guest gets its place, and the log the rest."""
    if not (is_hosted() and error.file and error.file.endswith(".md")):
        return error
    _log_once(str(error))
    return TutorError(
        "this lesson has a fault", "Please tell your instructor.", file=error.file, line=error.line
    )


@lru_cache(maxsize=64)
def _log_once(fault: str) -> None:
    import logging

    logging.getLogger(__name__).error("%s", fault)
