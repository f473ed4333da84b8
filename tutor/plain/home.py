"""Plain mode's way in: the list of lessons, or straight into one."""

from contextlib import suppress

from rich.text import Text

from tutor.course.catalog import Entry
from tutor.plain.line import Dialogue, QuitError
from tutor.quiz.session import Session
from tutor.render import styles
from tutor.render.overview import listing


def run(session: Session, entry: Entry | None) -> None:
    terminal = Dialogue()
    with suppress(QuitError):
        if entry:
            _learn(session, entry, terminal)
        else:
            _home(session, terminal)


def _home(session: Session, terminal: Dialogue) -> None:
    is_listed = False
    while True:
        overview = session.overview()
        if not is_listed:
            terminal.say(Text(session.course.title, styles.HEADING), "", *listing(overview.stops), "")
        current = overview.current
        if any(standing.started for standing in overview.standings) and (known := session.mastery()).due:
            terminal.say(f"{known.outlook} Type practice to begin.")
        terminal.say(
            f"Press Enter to {'continue' if current.started else 'start'} {current.entry.id}.",
            "Or type an id, restart ID, practice, lab, progress, glossary, search or quit.",
        )
        line = terminal.ask()
        is_listed = True
        with terminal.surviving_errors():
            match line.lower().split(maxsplit=1):
                case ["progress"]:
                    from tutor.plain.progress import show_progress

                    show_progress(session, terminal)
                case ["practice" | "practise" | "review"]:
                    from tutor.plain.practice import practise

                    practise(session, session.review(), terminal)
                case ["lab"]:
                    _lab(session, terminal)
                case ["glossary" | "search" as word, *query]:
                    is_listed = not _look_up(session, terminal, word, "".join(query))
                case ["help" | "?" | "home"]:
                    is_listed = False
                case words:
                    restart = words[:1] == ["restart"]
                    name = " ".join(words[1:] if restart else words)
                    _learn(session, session.course.entry(name) if name else current.entry, terminal, restart)
                    is_listed = False
        terminal.say("")


def _lab(session: Session, terminal: Dialogue) -> None:
    from tutor.lab.opening import choose_data
    from tutor.plain.lab import PlainLab

    PlainLab(terminal).run(choose_data(session.course.folder))


def _look_up(session: Session, terminal: Dialogue, word: str, query: str) -> bool:
    """True if it led into a lesson."""
    from tutor.plain.lookup import look_up

    if place := look_up(session.index, terminal, word, query):
        from tutor.plain.walk import PlainWalk

        PlainWalk(session, session.open_at(place), terminal).run()
    return place is not None


def _learn(session: Session, entry: Entry, terminal: Dialogue, restart: bool = False) -> None:
    from tutor.plain.walk import PlainWalk

    PlainWalk(session, session.open(entry, restart), terminal).run()
