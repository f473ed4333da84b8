from dataclasses import FrozenInstanceError, field, replace

import pytest

from tutor.values import frozen


@frozen
class Point:
    x: int
    note: str = field(default="", compare=False, repr=False)


@frozen
class Spot(Point):
    y: int = 0


@frozen(eq=False)
class Thing:
    x: int


def test_values_are_equal_and_hash_alike_by_their_class_and_compared_fields():
    assert len({Point(1), Point(1, "other"), Point(2), Spot(1), Spot(1, y=1), replace(Spot(1), y=1)}) == 4
    assert Thing(1) != Thing(1)


@pytest.mark.parametrize(
    "change", [lambda p: setattr(p, "x", 2), lambda p: setattr(p, "z", 2), lambda p: delattr(p, "x")]
)
def test_a_value_cannot_be_changed(change):
    with pytest.raises(FrozenInstanceError):
        change(Spot(1))


def test_a_value_shows_its_fields():
    assert repr(Spot(1, "hidden", 2)) == "Spot(x=1, y=2)"
