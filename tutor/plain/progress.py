"""`tutor progress`."""

import json

from rich.console import Group
from rich.text import Text

from tutor.quiz.mistakes.catalogue import correction_of
from tutor.quiz.session import Session
from tutor.render import styles
from tutor.render.console import Terminal
from tutor.render.layout import spaced
from tutor.render.mastery import mastery_report
from tutor.render.overview import listing


def show_progress(session: Session, terminal: Terminal) -> None:
    overview, known = session.overview(), session.mastery()
    points = Group(Text(overview.points, styles.HEADING), *listing(overview.standings))
    terminal.say(spaced([points, *mastery_report(known, in_words=True), known.outlook]))


def progress_as_json(session: Session) -> str:
    known = session.mastery()
    lessons = [
        {"id": one.entry.id, "state": one.state, "earned": one.earned, "possible": one.possible}
        for one in session.overview().standings
    ]
    concepts = [
        {
            "concept": one.name,
            "level": one.level,
            "recall": round(one.recall, 3),
            "right": one.right,
            "asked": one.asked,
            "due": one.due.isoformat(timespec="seconds") if one.questions else None,
            "is_due": one in known.due,
        }
        for one in known.concepts
    ]
    mistakes = [
        {
            "mistake": name,
            "times": times,
            "description": correction_of(name).mistake,
            "correction": correction_of(name).remedy,
        }
        for name, times in known.mistakes
    ]
    attempts = [vars(attempt) for attempt in session.recorder.attempts()]
    return json.dumps({"attempts": attempts, "lessons": lessons, "concepts": concepts, "mistakes": mistakes})
