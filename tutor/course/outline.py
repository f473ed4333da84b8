"""A lesson file cut into front matter, headings, prose and blocks. This is all that the home screen reads."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tutor.course.source import Problems, Source
from tutor.errors import TutorError

MAX_BYTES = 200_000
MAX_BLOCKS = 1000  # with headings
BLOCK_KINDS = ("data", "simulate", "let", "question")

_FRONT_MATTER = re.compile(r"\s*+-{3,}+\n(.*?)^-{3,}+$", re.DOTALL | re.MULTILINE)
_FENCE = re.compile(r" {0,3}(`{3,}+(?=[^`]*+$)|~{3,}+) *(\S*) *(.*)")
_HEADING = re.compile(r"## ++(.*?)(?: #++)?$")
_MARK = re.compile(r"^(?:## +\S| {0,3}(?:```|~~~)).*", re.MULTILINE)
_INVISIBLE = dict.fromkeys("\ue000\ue001\u200b\ufeff", "") | dict.fromkeys("\u00a0\u202f", " ")


class Piece(NamedTuple):
    """`kind` is "heading", "prose" or one of BLOCK_KINDS. `head` is the line that opens it."""

    kind: str
    name: str
    head: Source
    body: Source
    is_whole: bool = True  # False for a block that is never closed


def read_source(path: Path, shown_as: str) -> Source:
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            remedy = f"A lesson is Markdown, at most {MAX_BYTES // 1000} KB. Put large data in its own file."
            raise TutorError("this cannot be a lesson file", remedy, file=shown_as)
        if path.is_symlink() and not path.resolve().is_relative_to(path.parent.resolve()):
            raise TutorError("this is a link out of the course's folder", "Copy the file in.", file=shown_as)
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
    for character, seen in _INVISIBLE.items():  # many times quicker than `translate`
        text = text.replace(character, seen)
    text = "\n".join(map(str.rstrip, text.split("\n")))
    return Source(text.expandtabs(4) if "\t" in text else text, shown_as, 1)


def split_front_matter(source: Source) -> tuple[Source, Source]:
    if not (found := _FRONT_MATTER.match(source.text)):
        remedy = 'Start the file with three lines: "---", "title: Your title", "---".'
        raise source.error("a lesson starts with front matter", remedy)
    return source.part(*found.span(1)), source.part(found.end())


def pieces(source: Source, problems: Problems | None = None) -> Iterator[Piece]:
    """Fenced code of any other kind stays in the prose, along with whatever it holds.

    A block that is misspelt or left open is read as it was meant, and noted among the `problems`.
    """
    problems = Problems() if problems is None else problems
    text, prose_start, at, count = source.text, 0, 0, 0
    part = _cutter(source)
    while mark := _MARK.search(text, at):
        at, count = mark.end(), count + 1
        head = part(mark.start(), at)
        if count > MAX_BLOCKS:
            raise head.error(f"this lesson has more than {MAX_BLOCKS:,} blocks and pages", "Split it up.")
        if heading := _HEADING.match(head.text):
            piece = Piece("heading", heading[1].rstrip(), head, head)
        elif fence := _FENCE.match(head.text):
            kind = _kind_meant(fence[2].lower(), head, problems)
            end, at = _end_of_block(text, at, fence[1], is_ours=kind in BLOCK_KINDS)
            if end == at:
                problems.append(
                    head.error("this block is never closed", f"End it with a line of {fence[1]}.")
                )
            if kind not in BLOCK_KINDS:
                continue
            body = part(mark.end() + 1, end)
            piece = Piece(kind, fence[3], head, body, is_whole=end != at)
        else:
            continue
        yield from _prose(part(prose_start, mark.start()))
        yield piece
        prose_start = at
    yield from _prose(part(prose_start, len(text)))


def _cutter(source: Source) -> Callable[[int, int], Source]:
    """`source.part`, but counting lines from the cut before, and not from the top each time."""
    text, last, line = source.text, 0, source.line

    def part(start: int, end: int) -> Source:
        nonlocal last, line
        last, line = start, line + text.count("\n", last, start) - text.count("\n", start, last)
        return Source(text[start:end], source.file, line)

    return part


def _end_of_block(text: str, start: int, fence: str, is_ours: bool) -> tuple[int, int]:
    """Where the closing fence starts and stops. A block of ours with none ends where the next begins."""
    for mark in _MARK.finditer(text, start):
        if (line := mark[0].lstrip()).startswith(fence):
            if not line.strip(fence[0]):
                return mark.span()
            if is_ours and line.removeprefix(fence).lower().startswith(BLOCK_KINDS):
                return mark.start(), mark.start()
    return len(text), len(text)


def _prose(source: Source) -> Iterator[Piece]:
    if source.text.strip():
        body = source.part(len(source.text) - len(source.text.lstrip("\n")), len(source.text.rstrip()))
        yield Piece("prose", "", body, body)


def _kind_meant(kind: str, head: Source, problems: Problems) -> str:
    """A misspelt `question` block would otherwise be printed as code, answer and all."""
    if kind in (*BLOCK_KINDS, "", "r", "python", "stata", "text", "latex", "tex"):
        return kind
    from difflib import get_close_matches

    if near := get_close_matches(kind[:20], BLOCK_KINDS, n=1, cutoff=0.7):
        problems.append(head.error(f'there is no block "{kind}"', f'Did you mean "{near[0]}"?', kind))
    return near[0] if near else kind
