"""`tutor lab`, full-screen."""

from tutor.lab.opening import Opening
from tutor.tui.app import show
from tutor.tui.lab.choice import page_for
from tutor.tui.page import Trail


def run(opening: Opening) -> Trail:
    return show(page_for(opening))
