"""A walk, printed step by step."""

from contextlib import nullcontext

from rich.text import Text

from tutor.errors import TutorError
from tutor.plain.line import Dialogue
from tutor.quiz.feedback import Feedback
from tutor.quiz.lesson_walk import LessonWalk
from tutor.quiz.session import Session
from tutor.quiz.steps import Summary, View
from tutor.quiz.walk import Walk
from tutor.render import dialogue, styles
from tutor.render.layout import Hanging, problem, spaced


class PlainWalk:
    """With piped input there is no pause between pages, so only questions read a line."""

    def __init__(self, session: Session, walk: Walk, terminal: Dialogue) -> None:
        self._session, self._walk, self._terminal = session, walk, terminal
        self._heading = ""

    def run(self) -> None:
        self._terminal.say(
            Text(self._walk.title, styles.HEADING), "Type help at any prompt for the commands."
        )
        walk, came_back = self._walk, False
        while True:
            start = walk.position
            with self._terminal.surviving_errors() if walk.SKIPS_FAULTS and walk.step else nullcontext():
                if not self._take_step(came_back):
                    return
                came_back = walk.position <= start
                continue
            walk.go_to(start + 1)  # past the step that failed

    def _take_step(self, came_back: bool) -> bool:
        """False if the walk is over. Piped replies are for open questions, so others are passed over."""
        view = self._walk.view()
        is_answered = isinstance(view, View) and view.prompt and not view.is_open
        if is_answered and not (came_back or self._terminal.is_live):
            self._walk.submit("")
            return True
        self._show(view)
        return self._converse(view)

    def _converse(self, view: View | Summary) -> bool:
        """Read lines until the walk has moved. False if it is over."""
        walk, terminal = self._walk, self._terminal
        is_question = isinstance(view, View) and view.prompt is not None
        prompt = "> " if is_question else "[Enter] "
        while True:
            line = terminal.ask(prompt) if is_question or terminal.is_live else ""
            word, query = walk.word_in(line)
            if word == "home" or (isinstance(view, Summary) and not line and not walk.goes_on):
                return False
            if word == "help":
                self._help()
            elif word and word not in walk.WORDS:
                self._tell(walk.refusal(word))
            elif word == "lab":
                self._visit_lab()
            elif word in ("glossary", "search"):
                if self._look_up(word, query):
                    return True
            elif word == "back" and not terminal.is_live:
                walk.back_to_question()
                return True
            elif said := walk.submit(line):
                self._tell(said)
                if said.settles:
                    walk.submit("")
                    return True
            else:
                return True

    def _help(self) -> None:
        rows = (Hanging(Text(f"  {word:<10}"), does) for word, does in self._walk.WORDS.items())
        self._terminal.say("Type your answer, or one of these words:", *rows)

    def _look_up(self, word: str, query: str) -> bool:
        """True if a page was opened, so that the step must be shown afresh."""
        from tutor.plain.lookup import look_up

        walk, terminal = self._walk, self._terminal
        try:
            if not (place := look_up(self._session.index, terminal, word, query)):
                return False
            if isinstance(walk, LessonWalk) and walk.entry == place.entry:
                walk.turn_to(place.line)
            else:
                terminal.say(f"Type home to return to {walk.title}.", "")
                PlainWalk(self._session, self._session.open_at(place, is_visit=True), terminal).run()
        except TutorError as error:
            terminal.say(problem(error))
        self._heading = ""
        return True

    def _visit_lab(self) -> None:
        from tutor.lab.opening import from_lesson
        from tutor.plain.lab import PlainLab

        PlainLab(self._terminal).run(from_lesson(self._walk.lab(), self._walk.title))
        self._heading = ""
        self._show(self._walk.view())

    def _show(self, view: View | Summary) -> None:
        say = self._terminal.say
        if view.heading and view.heading != self._heading:
            say("", Text(f"== {view.heading} ==", styles.HEADING))
        self._heading = view.heading
        if isinstance(view, Summary):
            say("", dialogue.summary(view))
            return
        parts = [*view.text, *((*view.prompt.figures, *view.prompt.ask) if view.prompt else ())]
        say("", spaced(dialogue.content(parts, described=True)))
        if prompt := view.prompt:
            lines = [f"({prompt.instruction})"]
            lines += [f"Start from: {prompt.start}"] if prompt.start else []
            lines += [] if view.is_open else ["You have done this one. An empty line goes on."]
            say(dialogue.options(prompt.options), Text("\n".join(lines), styles.MUTED))

    def _tell(self, said: Feedback) -> None:
        self._terminal.say(dialogue.feedback(said, symbol=False), spaced(dialogue.content(said.detail, True)))
        if (prompt := said.prompt) and prompt.form and not said.settles:
            self._terminal.say(
                *dialogue.content([prompt.form]), Text(f"({prompt.instruction})", styles.MUTED)
            )
