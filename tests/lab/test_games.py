"""Expected numbers are from the worked examples: thumbs, legs and salaries."""

import numpy as np
import pytest

from tutor.course.functions.labs import lab as invitation
from tutor.course.invitation import GAMES, MOVES
from tutor.engine.model import fit
from tutor.engine.table import Table
from tutor.errors import TutorError
from tutor.lab import commands
from tutor.lab.games.play import KINDS
from tutor.lab.opening import from_lesson
from tutor.render.console import Terminal
from tutor.render.figures import draw

THUMBS = Table.of({"g": ["female"] * 3 + ["male"] * 3, "y": [56, 60, 61, 63, 64, 68]})
LEGS = Table.of({"g": ["human", "cat"], "y": [2, 4]})
SALARIES = Table.of({"g": ["m"] * 6 + ["f"] * 4, "y": [22, 21.7, 21, 20.5, 21.2, 19, 18, 18.5, 17, 17.5]})


def playing(name, table, *lines, formula="y ~ g"):
    lab = from_lesson(invitation(fit(formula, table), name), "data")
    for line in lines:
        lab = commands.run(lab, *commands.read(line))
    return lab.game


def drawn(game):
    return ["".join(part.text for part in line) for line in Terminal().lines(draw(game.figure()), 76)]


def columns_of(mark, game):
    return [line.index(mark) for line in drawn(game) if mark in line]


def test_lessons_can_name_every_game_and_move():
    assert KINDS.keys() == GAMES.keys()
    assert {move.offer for move in commands.MOVES} - {None} == MOVES.keys()


def test_squares_start_at_one_mean_and_end_at_the_group_means():
    assert playing("squares", THUMBS).squares == pytest.approx(82)
    won = playing("squares", THUMBS, "set 59", "group male", "set 65")
    assert won.squares == pytest.approx(28) and "Nothing beats that" in str(won.status())
    assert "Nothing beats" not in str(playing("squares", THUMBS, "set 59").status())
    assert playing("squares", THUMBS, "solve").predictions == pytest.approx((59, 65))


def test_the_arrow_keys_land_on_a_mean_that_is_not_round():
    table = Table.of({"g": ["a"] * 3 + ["b"], "y": [14, 15, 17, 30]})
    visited = [playing("squares", table, *["less"] * steps).predictions[0] for steps in range(8)]
    assert pytest.approx(46 / 3) in visited


def test_squares_do_not_start_at_the_answer():
    assert "Can you beat it" in str(playing("squares", THUMBS, formula="y ~ 1").status())


def test_the_data_stays_put_while_a_prediction_moves():
    assert columns_of("●", playing("squares", THUMBS, "set 57.25")) == columns_of(
        "●", playing("squares", THUMBS)
    )


@pytest.mark.parametrize(("constant", "cat", "human"), [(0, 4, 2), (3, 1, -1), (7, -3, -5), (-4, 8, 6)])
def test_any_constant_fits_the_legs(constant, cat, human):
    game = playing("slide", LEGS, f"set {constant}")
    assert game.shown.estimates == pytest.approx([constant, cat, human])
    assert str(game.status()).startswith("Same fit")


def test_the_constant_slides_and_the_predictions_stay():
    one, other = playing("slide", LEGS, "set -1"), playing("slide", LEGS, "set 5")
    assert columns_of("●", one) == columns_of("●", other)
    assert max(columns_of("┃", one)) < min(columns_of("●", one)) < max(columns_of("┃", other))


def test_the_slide_stops_at_each_coding():
    games = [playing("slide", SALARIES, *["solve"] * count) for count in range(1, 5)]
    assert [game.constant for game in games] == pytest.approx([17.75, 19.325, 19.64, 20.9])
    names = ["f as the baseline", "is effect coding", "weighted effect coding", "m as the baseline"]
    assert all(name in str(game.status()) for name, game in zip(names, games, strict=True))


def test_growing_a_group_moves_only_the_sample_mean():
    def averages(*lines):
        plot = playing("grow", SALARIES, *lines).figure().figures[0]
        return plot.sample_mean.value, plot.mean_of_means.value

    doubled = SALARIES.take(np.array([*range(10), *range(6)]))
    assert averages() == pytest.approx((19.64, 19.325))
    assert averages("group m", "set 12") == pytest.approx((doubled.column("y").values.mean(), 19.325))
    assert averages("solve") == pytest.approx((19.325, 19.325))


def test_the_sample_mean_is_drawn_nearer_the_larger_group():
    game = playing("grow", SALARIES, "group m", "set 40")
    women, men = columns_of("●", game)
    fixed, moving = columns_of("┊", game)[0], columns_of("┃", game)[0]
    assert abs(fixed - (women + men) / 2) <= 1
    assert abs(moving - (4 * women + 40 * men) / 44) <= 1


def test_two_of_the_twenty_ways_to_deal_the_thumbs_are_as_extreme():
    pile = np.array(playing("shuffle", THUMBS, "more", "solve", "set 2999").pile)
    assert len(pile) == 4000
    assert np.mean(np.abs(pile) > 6 - 1e-9) == pytest.approx(2 / 20, abs=0.015)


def test_a_shuffle_deals_only_the_two_groups_that_it_compares():
    table = Table.of({"g": ["a", "b", "c"], "y": [1, 3, 100]})
    assert set(playing("shuffle", table, "set 20").pile) == {-2, 2}
    assert set(playing("shuffle", table, "set 20", "group c", "set 20").pile) == {-99, 99}
    assert not playing("shuffle", table, "more", "less").pile


@pytest.mark.parametrize(
    ("name", "line"),
    [("grow", "set 0"), ("grow", "set 2.5"), ("shuffle", "set 1e9"), ("squares", "set 1e200")],
)
def test_a_number_out_of_range_is_refused(name, line):
    with pytest.raises(TutorError):
        playing(name, THUMBS, line)
