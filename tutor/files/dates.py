"""Dates in their common spellings, as ISO text."""

import re
from datetime import date, time

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_CLOCK = r"(?:[ T](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[AaPp][Mm])?)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = r"(?P<month>[A-Za-z]{3,9})\.?"
_CLEAR = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    rf"{_DAY}[-/ ]{_NAME},?[-/ ]{_YEAR}",
    rf"{_NAME} {_DAY},? {_YEAR}",
    r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",  # no country puts the month first with dots
)
_DAY_FIRST = rf"(?P<day>\d\d?)[-/](?P<month>\d\d?)[-/]{_YEAR}"
_MONTH_FIRST = rf"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/]{_YEAR}"
_FIRST_SHORT_YEAR = 1969  # as in POSIX: 69 is 1969, and 68 is 2068


def read_date(text: str, *, day_first: bool) -> str | None:
    """The ISO spelling of a date, with its time unless that is midnight. None for any other text.

    >>> read_date("3/4/2024", day_first=True), read_date("Mar 4, 2024 2:30 PM", day_first=True)
    ('2024-04-03', '2024-03-04 14:30:00')
    """
    if sum(map(str.isdigit, text)) < 3:
        return None
    for spelling in (*_CLEAR, _DAY_FIRST if day_first else _MONTH_FIRST):
        if parts := re.fullmatch(spelling + _CLOCK, text):
            try:
                day, clock = (
                    date(_year(parts["year"]), _month(parts["month"]), int(parts["day"])),
                    _time(parts),
                )
            except ValueError:
                return None
            return str(day) if clock == time.min else f"{day} {clock}"
    return None


def _year(text: str) -> int:
    return int(text) if len(text) == 4 else _FIRST_SHORT_YEAR + (int(text) - _FIRST_SHORT_YEAR) % 100


def _month(text: str) -> int:
    if text.isdigit():
        return int(text)
    return [name.startswith(text.lower()) for name in _MONTHS].index(True) + 1


def _time(parts: re.Match[str]) -> time:
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if half := parts["half"]:
        hour = hour % 12 + (12 if half.lower() == "pm" else 0)
    return time(hour, minute, second)
