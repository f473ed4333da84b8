"""The full-screen front end, and the only importer of Textual."""

import os

# Textual reads these as it is imported, so they are set before any module here can import it.
os.environ["TEXTUAL_THEME"] = "ansi-dark"  # the terminal's own colours, which suit light backgrounds too
os.environ["TEXTUAL_COLOR_SYSTEM"] = "256"  # needed only on a terminal that has said its background is light
os.environ["TEXTUAL_ANIMATIONS"] = "none"
os.environ["TEXTUAL_FPS"] = "500"  # a repaint waits for the next frame; there are none while nothing changes
# Inherited values would override the terminal's real size.
os.environ.pop("COLUMNS", None)
os.environ.pop("LINES", None)
