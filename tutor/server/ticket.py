"""What the server tells a student's process, and what it hears back."""

import json
from dataclasses import asdict
from enum import IntEnum

from tutor.server.limits import Limits
from tutor.values import frozen


class Exit(IntEnum):
    DONE = 0
    REFUSED = 1  # the student has been told why
    FAULT = 70
    OUT_OF_MEMORY = 71
    INTERRUPTED = 130


@frozen
class Ticket:
    name: str
    course_folder: str
    progress_path: str
    environment: dict[str, str]
    is_full_screen: bool
    limits: Limits

    def encode(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"

    @classmethod
    def decode(cls, line: bytes) -> "Ticket":
        fields = json.loads(line)
        return cls(**fields | {"limits": Limits(**fields["limits"])})
