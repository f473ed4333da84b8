"""The lab, a line at a time."""

from contextlib import suppress

from rich.text import Text

from tutor.course.figure import Figure
from tutor.errors import printable
from tutor.lab import commands
from tutor.lab.change import Verdict, account, now_and_was, verdict
from tutor.lab.command import Command
from tutor.lab.games.play import CONTROLS
from tutor.lab.opening import Choice, Opening
from tutor.lab.state import Lab
from tutor.lab.views import VIEWS, Listing
from tutor.plain.line import Dialogue, QuitError
from tutor.render import dialogue, styles
from tutor.render import lab as drawn
from tutor.render.layout import Hanging

_TRAPPED = "The dummy trap: any intercept fits. To pin it, type constrain Intercept = 3."
_LEAVE = ("back", "home", "done")


def run(opening: Opening) -> None:
    with suppress(QuitError):
        PlainLab(Dialogue()).run(opening)


class PlainLab:
    def __init__(self, terminal: Dialogue) -> None:
        self._terminal = terminal

    def run(self, opening: Opening) -> None:
        """Until the learner types `back`."""
        state = opening
        self._arrive(state, is_new=False)
        while (line := self._terminal.ask("lab> ")).lower() not in _LEAVE:
            with self._terminal.surviving_errors():
                state = self._hear(state, line)

    def _hear(self, state: Opening, line: str) -> Opening:
        is_help = line.lower() in ("help", "?")
        if isinstance(state, Choice):
            state = state if is_help else state.answer(line)
            self._arrive(state, is_new=True)
        elif is_help:
            self._help(state)
        elif line:
            command, text = commands.read(line)
            was_playing, state = state.game, commands.run(state, command, text)
            self._report(state, command, is_start=not was_playing or command not in CONTROLS)
        return state

    def _arrive(self, state: Opening, is_new: bool) -> None:
        say = self._terminal.say
        if isinstance(state, Choice):
            self._ask(state)
            return
        say("", Text(f"Lab: {state.source.name}, {drawn.size(state)}", styles.HEADING))
        words = ", ".join(one.word for one in commands.offered(state) if one.suits(state))
        say(f"Moves: {words}.", f"Views: {', '.join(VIEWS)}.", "Type help for more, or back to leave.")
        if state.game:
            self._game(state, is_start=True)
        else:
            found = verdict(state.model, None)
            self._change(state, Verdict(False, found.detail) if is_new else found)

    def _ask(self, choice: Choice) -> None:
        say = self._terminal.say
        say("", Text(choice.question, styles.HEADING))
        for number, (name, note) in enumerate(choice.options.items(), 1):
            say(Hanging(Text(f"{number:>3}  "), Text.assemble((name, styles.ACCENT), f": {note}")))
        what = "names or numbers, with commas" if choice.takes_several else "a name or its number"
        suggested = ", ".join(choice.suggested) or "none"
        say(f"Type {what}{', or a formula' * bool(choice.source)}. An empty line takes {suggested}.")

    def _report(self, lab: Lab, command: Command, is_start: bool) -> None:
        match command.shows:
            case "change":
                self._change(lab, verdict(lab.model, lab.was))
            case "view":
                self._show(VIEWS[lab.view].figure(lab))
            case "game":
                self._game(lab, is_start)
            case "focus":
                self._terminal.say(f"Moves now act on {lab.focused and lab.focused.name}.")

    def _change(self, lab: Lab, found: Verdict) -> None:
        self._terminal.say(*filter(None, [account(lab)]), Text(str(lab.model), styles.STRONG))
        self._show(now_and_was(lab.model, lab.was))
        self._terminal.say(drawn.verdict(found), *[_TRAPPED] * lab.can_pin)

    def _game(self, lab: Lab, is_start: bool) -> None:
        assert lab.game
        if is_start:
            named = {one.word: f"{one.word} {one.usage}".strip() for one in CONTROLS}
            words = (f"{named[word]} ({does})" for word, does in lab.game.CONTROLS.items())
            self._terminal.say(lab.game.task, f"Type {', '.join(words)}.")
        for figure in filter(None, (lab.game.figure(), lab.game.aside(), lab.game.status())):
            self._show(figure)

    def _show(self, shown: Figure | Listing) -> None:
        if isinstance(shown, Listing):  # neither wrapped nor respelt, so that it can be run
            print(printable(shown.text.rstrip()), file=self._terminal.file, flush=True)
        else:
            self._terminal.say(*dialogue.content([shown], described=True))

    def _help(self, lab: Lab) -> None:
        listed = [*commands.offered(lab), *(view.command for view in VIEWS.values())]
        rows = {f"{one.word} {one.usage}": one.help for one in listed}
        rows |= {"back": "Leave the lab.", "quit": "Stop."}
        width = max(map(len, rows))
        self._terminal.say(
            "Type a formula, or one of these. Alone, baseline and coding take the next one.",
            *(Hanging(Text(f"  {usage:<{width}}  ", styles.ACCENT), text) for usage, text in rows.items()),
        )
