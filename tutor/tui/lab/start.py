"""`tutor lab`, full-screen."""

from tutor.lab.opening import Opening
from tutor.tui.app import show
from tutor.tui.lab.choice import page_for


def run(opening: Opening) -> None:
    show(page_for(opening))
