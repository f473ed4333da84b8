"""`tutor progress`."""

import json

from rich.text import Text

from tutor.quiz.session import Session
from tutor.render import styles
from tutor.render.console import Terminal
from tutor.render.overview import listing


def show_progress(session: Session, terminal: Terminal) -> None:
    overview = session.overview()
    terminal.say(Text(f"{overview.earned} of {overview.possible} points", styles.HEADING), *listing(overview))


def progress_as_json(session: Session) -> str:
    return json.dumps({"attempts": [vars(attempt) for attempt in session.recorder.attempts()]})
