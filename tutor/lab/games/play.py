"""Starting a game, and the controls that all games share."""

from collections.abc import Callable
from dataclasses import replace

from tutor.course.invitation import GAMES
from tutor.engine.codings import find_level
from tutor.engine.parser import parse
from tutor.engine.transforms import constant
from tutor.errors import TutorError, suggest
from tutor.lab.command import Command, Prompt
from tutor.lab.games.game import Game
from tutor.lab.games.grow import Grow
from tutor.lab.games.shuffle import Shuffle
from tutor.lab.games.slide import Slide
from tutor.lab.games.squares import Squares
from tutor.lab.state import Lab

KINDS: dict[str, type[Game]] = {"squares": Squares, "slide": Slide, "grow": Grow, "shuffle": Shuffle}


def play(lab: Lab, name: str) -> Lab:
    offered = _offered(lab)
    if name.lower() not in offered:
        message = f'there is no game "{name}" here' if name else "which game?"
        raise TutorError(message, suggest(name, offered, "games"))
    return replace(lab, game=KINDS[name.lower()].start(lab.model, lab.favourite(lab.model.factors)))


def next_group(game: Game, by: int) -> Game:
    return replace(game, group=(game.group + by) % len(game.labels)) if game.labels else game


def _offered(lab: Lab) -> dict[str, str]:
    return {name: GAMES[name] for name in lab.offers if name in GAMES}


def _group(game: Game, name: str) -> Game:
    return replace(game, group=find_level(name, game.labels)) if name else next_group(game, 1)


def _set(game: Game, text: str) -> Game:
    if not text:
        raise TutorError("set needs a number", "For example: set 7.")
    return game.set(constant(parse(text)))


def _control(word: str, key: str, usage: str, act: Callable[[Game, str], Game]) -> Command:
    def apply(lab: Lab, text: str) -> Lab:
        if lab.game is None or word not in lab.game.CONTROLS:
            raise TutorError(f"{word} is for a game that is not being played", "Start one with play.")
        if text and not usage:
            raise TutorError(f"{word} takes nothing after it", "To give a number, type set NUMBER.")
        return replace(lab, game=act(lab.game, text))

    return Command(
        word, key, usage, "", apply,
        suits=lambda lab: lab.game and word in lab.game.CONTROLS,
        prompt=lambda lab: Prompt(advice="a number"), asks=usage == "NUMBER", shows="game",
    )  # fmt: skip


PLAY = Command(
    "play", "p", "GAME", f"Play {', '.join(KINDS)}.", play,
    suits=_offered, prompt=lambda lab: Prompt(_offered(lab)), asks=True, shows="game",
)  # fmt: skip
CONTROLS = (
    _control("less", "left", "", lambda game, _: game.nudge(-1)),
    _control("more", "right", "", lambda game, _: game.nudge(1)),
    _control("group", "down", "[NAME]", _group),
    _control("set", "0-9", "NUMBER", _set),
    _control("solve", "s", "", lambda game, _: game.finish()),
)
