import pytest

from tutor.engine.numbers import (
    decimals_for,
    round_step,
    rounded,
    show,
    show_exactly,
    show_fraction,
    show_p,
    show_sum,
    spell,
    total,
)


@pytest.mark.parametrize(
    ("value", "decimals", "expected"),
    [(2.675, 2, 2.68), (-2.675, 2, -2.68), (0.5, 0, 1), (2.6749999, 2, 2.67), (1e12 + 0.25, 0, 1e12)],
)
def test_only_a_tie_is_rounded_away_from_zero(value, decimals, expected):
    assert rounded(value, decimals) == expected


def test_zero_never_has_a_sign():
    assert [spell(-0.0), show(-0.0), show(-0.001, 2), show_exactly(-0.0)] == ["0", "0", "0.00", "0"]


def test_a_small_sum_is_zero_only_if_large_parts_made_it():
    assert total([1e-20, 1e-20]) == 2e-20
    assert total([-1e6, 1e6, 1e-8]) == total([]) == 0
    assert total([1, -0.999]) == pytest.approx(0.001)


def test_a_step_is_the_next_round_number():
    assert [round_step(least) for least in (1, 1.1, 2.5, 5.5, 60)] == [1, 2, 5, 10, 100]


def test_three_significant_digits_need_no_negative_decimals():
    assert [decimals_for(value) for value in (0, 12345, -99.9, 1, -0.5)] == [0, 0, 1, 2, 3]


def test_only_the_very_large_and_the_very_small_get_an_exponent():
    shown = [show(value) for value in (1e15, -1e15, 1e14, 1e-4, -9e-5)]
    assert shown == ["1e+15", "-1e+15", "100000000000000", "0.0001", "-9e-05"]
    assert show(9e-5, 5) == "0.00009"


def test_a_p_value_is_below_a_thousandth_only_if_it_would_round_to_nothing():
    assert [show_p(p) for p in (0.0004, 0.0005, 0.0016, 1)] == ["<0.001", "0.001", "0.002", "1.000"]


def test_a_fraction_is_shown_only_if_it_is_simple():
    shown = [show_fraction(value) for value in (1 / 100, 1 / 101, 40_000 / 3, -40_000 / 3)]
    assert shown == ["1/100", "0.00990", "13333.33", "-13333.33"]


def test_a_sum_is_written_as_by_hand():
    assert show_sum([(-1, "a"), (2, "b"), (1, "")]) == "-a + 2 × b + 1"
    assert show_sum([(0, "a")]) == "0"
