import pytest

from scripts.screenshot import CELL_HEIGHT, CELL_WIDTH, DARK, LIGHT, PADDING, screenshot


@pytest.mark.parametrize(("light", "theme"), [(False, DARK), (True, LIGHT)])
def test_a_vertical_line_has_no_gap_between_rows(light, theme):
    image = screenshot("│\n┼\n│\n", light=light)
    column = {image.getpixel((PADDING + CELL_WIDTH // 2, PADDING + y))[:3] for y in range(3 * CELL_HEIGHT)}
    assert column == {theme.foreground_color}


def test_a_background_colour_fills_its_own_cell_only():
    image = screenshot(" \x1b[48;2;1;2;3m \x1b[0m ")
    row = [image.getpixel((PADDING + x, PADDING))[:3] == (1, 2, 3) for x in range(3 * CELL_WIDTH)]
    assert row == [False] * CELL_WIDTH + [True] * CELL_WIDTH + [False] * CELL_WIDTH
