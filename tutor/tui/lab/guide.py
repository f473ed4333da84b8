"""The lab's keys, as its bottom lines and its help screen list them."""

from collections.abc import Sequence

from tutor.lab.command import Command
from tutor.lab.commands import offered
from tutor.lab.games.game import Game
from tutor.lab.games.play import CONTROLS
from tutor.lab.moves.terms import CONSTRAIN
from tutor.lab.state import Lab
from tutor.lab.views import VIEWS
from tutor.tui.page import Key

_SHOWN_AS = {"left": "←", "right": "→", "down": "↑↓"}


def move_keys(lab: Lab) -> list[Key]:
    """Those that would do something here. The data has moves of its own, which take the place of the rest."""
    moves = [move for move in offered(lab) if move.suits(lab)]
    own = [move for move in moves if move.view == lab.view]
    if own:
        return [(move.key, move.word) for move in moves if move in own or move.offer is None]
    return _first_of_each_view(moves)


def _first_of_each_view(moves: list[Command]) -> list[Key]:
    keys: dict[str, str] = {}
    for move in moves:
        keys.setdefault((move.view and move.offer) or move.word, move.key)
    return [(key, name) for name, key in keys.items()]


def game_keys(game: Game, can_pin: bool) -> list[Key]:
    keys = {one.word: _SHOWN_AS.get(one.key, one.key) for one in CONTROLS}
    own = [(keys[word], does) for word, does in game.CONTROLS.items() if word != "group" or game.labels[1:]]
    return [*own, *[(CONSTRAIN.key, CONSTRAIN.word)] * can_pin]


def in_lines(keys: Sequence[Key], last: Sequence[Key], width: int, most: int) -> list[Sequence[Key]]:
    """Two lines, or up to `most` if the keys need them. The last line ends with `last`."""
    lines: list[Sequence[Key]] = []
    while not lines or (len(lines) < most - 1 and _fitting(keys, width, last) != keys):
        lines.append(_fitting(keys, width))
        keys = keys[len(lines[-1]) :]
    return [*lines, [*_fitting(keys, width, last), *last]]


def _fitting(keys: Sequence[Key], width: int, beside: Sequence[Key] = ()) -> Sequence[Key]:
    """The first of the keys, as many as fit on a line with some others."""
    while keys and sum(len(f"{key} {does}  ") for key, does in (*keys, *beside)) > width + 2:
        keys = keys[:-1]
    return keys


def guide(lab: Lab) -> list[Key]:
    if lab.game:
        return [("", lab.game.task), ("", ""), *game_keys(lab.game, lab.can_pin), ("esc", "stop playing")]
    moves = offered(lab)
    choosers = [move for move in moves if move.prompt and not move.asks]
    return [
        ("", "Moves. Each shows now beside was, and says whether the fit itself moved."),
        *((f"{move.key:<4}{move.word}", move.help) for move in moves),
        *((move.key.upper(), f"Choose the {move.word} from a list.") for move in choosers),
        ("", ""),
        ("", "Views. Left and right step through them."),
        *((f"{view.key:<4}{view.word}", view.help) for view in VIEWS.values()),
        ("", ""),
        ("esc", "Leave the lab. Nothing that you do here changes a lesson or a file."),
    ]
