"""The instructor's list of students. Its cells are text: 007 is no number, and NA is somebody."""

import re
from collections.abc import Collection
from pathlib import Path

import asyncssh

from tutor.errors import TutorError, located
from tutor.files.cells import tidy
from tutor.files.layout import Row
from tutor.files.read import read_listing
from tutor.server.limits import MAX_ROSTER_ROWS
from tutor.store.classroom import MAX_NAME, Student, folded, is_valid_name

_USER = ("user", "username", "user name")
_KEY = ("key", "public key", "ssh key")
_SHORTEST_RSA = 2048


def read_roster(path: Path) -> list[Student]:
    """Each row's name and key. One bad row refuses the whole file."""
    header, *rows = read_listing(path, _USER, MAX_ROSTER_ROWS)
    with located(str(path), header.line):
        users, keys = _place(header, _USER), _place(header, _KEY)
        if not rows:
            raise TutorError("there are no students under this header", "Give each a row.")
    lines: dict[str, int] = {}
    students = []
    for row in rows:
        with located(str(path), row.line):
            name = _checked_name(_cell(row, users))
            if (first := lines.setdefault(folded(name), row.line)) != row.line:
                remedy = "Give each student one row, and a name that differs in more than capitals."
                raise TutorError(f'"{name}" is already on line {first}', remedy)
            if any(map(tidy, row.cells[len(header.cells) :])):
                remedy = "Name every column, and put quotes around a value that holds the separator."
                raise TutorError("this row has more cells than the header", remedy)
            students.append(Student(name, _checked_key(_cell(row, keys))))
    return students


def key_text(key: asyncssh.SSHKey) -> str:
    """A key's type and value, without its comment."""
    return " ".join(key.export_public_key().decode(errors="replace").split()[:2])


def _place(header: Row, names: Collection[str]) -> int | None:
    places = [place for place, cell in enumerate(header.cells) if tidy(cell).lower() in names]
    if len(places) > 1:
        raise TutorError(f'more than one column could be "{next(iter(names))}"', "Rename all but one.")
    return places[0] if places else None


def _cell(row: Row, place: int | None) -> str:
    return tidy(row.cells[place]) if place is not None and place < len(row.cells) else ""


def _checked_name(name: str) -> str:
    if not name:
        raise TutorError("this row has no user name", "Give it one, or delete the row.")
    if re.fullmatch(r"\d\.\d+E\+\d+", name, re.IGNORECASE):
        message = f'"{name}" is a long number that a spreadsheet has cut short'
        raise TutorError(message, "Format the column as text, and paste the names in again.")
    if not is_valid_name(name):
        remedy = f"Start with a letter or digit, and go on with those or . _ - + @, up to {MAX_NAME} in all."
        raise TutorError(f'"{name[:MAX_NAME]}" cannot be a user name', remedy)
    return name


def _checked_key(text: str) -> str:
    if not text:
        return ""
    remedy = "Give the one line of the student's id_ed25519.pub, or leave the cell empty for a password."
    if "PRIVATE KEY" in text:
        raise TutorError("this is a private key, which its owner should now replace", remedy)
    try:
        key = asyncssh.import_public_key(text.encode())
    except ValueError:
        raise TutorError("this is not an OpenSSH public key", remedy) from None
    if getattr(key.pyca_key, "key_size", _SHORTEST_RSA) < _SHORTEST_RSA and b"ecdsa" not in key.algorithm:
        raise TutorError("this key is too short to trust", remedy)
    return key_text(key)
