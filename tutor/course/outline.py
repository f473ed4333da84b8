"""A lesson file cut into front matter, headings, prose and blocks. This is all that the home screen reads."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tutor.course.source import Source
from tutor.errors import TutorError

MAX_BYTES = 500_000
BLOCK_KINDS = ("data", "simulate", "let", "question")

_FRONT_MATTER = re.compile(r"\s*---+\n(.*?)^---+$", re.DOTALL | re.MULTILINE)
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,}) *(\S*) *(.*)")
_HEADING = re.compile(r"^## +(.*?)(?: +#+)?$", re.MULTILINE)
_MARK = re.compile(r"^(?:## +\S| {0,3}(?:```|~~~)).*", re.MULTILINE)
_INVISIBLE = {0xE000: None, 0xE001: None, 0x200B: None, 0xFEFF: None, 0xA0: " "}


class Piece(NamedTuple):
    """`kind` is "heading", "prose" or one of BLOCK_KINDS. `head` is the line that opens it."""

    kind: str
    name: str
    head: Source
    body: Source


def read_source(path: Path, shown_as: str) -> Source:
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            remedy = f"A lesson is Markdown, at most {MAX_BYTES // 1000} KB. Put large data in its own file."
            raise TutorError("this cannot be a lesson file", remedy, file=shown_as)
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TutorError(
            "this is not UTF-8 text", "Save the file as UTF-8.", file=shown_as, line=line
        ) from None
    except OSError as error:
        raise TutorError(
            f"this cannot be read: {error.strerror}", "Check its permissions.", file=shown_as
        ) from None
    if not text.isascii():
        text = text.translate(_INVISIBLE)
    return Source("\n".join(line.rstrip().expandtabs(4) for line in text.split("\n")), shown_as, 1)


def split_front_matter(source: Source) -> tuple[Source, Source]:
    if not (found := _FRONT_MATTER.match(source.text)):
        remedy = 'Start the file with three lines: "---", "title: Your title", "---".'
        raise source.error("a lesson starts with front matter", remedy)
    return source.part(*found.span(1)), source.part(found.end())


def pieces(source: Source) -> Iterator[Piece]:
    """Fenced code of any other kind stays in the prose, along with whatever it holds."""
    text, prose_start, at = source.text, 0, 0
    while mark := _MARK.search(text, at):
        at = mark.end()
        head = source.part(mark.start(), at)
        if heading := _HEADING.match(head.text):
            piece = Piece("heading", heading[1], head, head)
        elif fence := _FENCE.match(head.text):
            closer = re.compile(rf"^ {{0,3}}{fence[1]}{fence[1][0]}*$", re.MULTILINE).search(text, at)
            if not closer:
                raise head.error("this block is never closed", f"End it with a line of {fence[1]}.")
            piece = Piece(fence[2].lower(), fence[3], head, source.part(at + 1, closer.start()))
            at = closer.end()
            if piece.kind not in BLOCK_KINDS:
                _check_spelling(piece)
                continue
        else:
            continue
        yield from _prose(source.part(prose_start, mark.start()))
        yield piece
        prose_start = at
    yield from _prose(source.part(prose_start))


def _prose(source: Source) -> Iterator[Piece]:
    if source.text.strip():
        body = source.part(len(source.text) - len(source.text.lstrip("\n")), len(source.text.rstrip()))
        yield Piece("prose", "", body, body)


def _check_spelling(piece: Piece) -> None:
    """A misspelt `question` block would otherwise be printed as code, answer and all."""
    if piece.kind in ("", "r", "python", "stata", "text", "latex", "tex"):
        return
    from difflib import get_close_matches

    if near := get_close_matches(piece.kind, BLOCK_KINDS, n=1, cutoff=0.7):
        raise piece.head.error(f'there is no block "{piece.kind}"', f'Did you mean "{near[0]}"?', piece.kind)
