"""Remake the README's pictures from the real program, running in tmux at 80x24.

uv run python -m scripts.pictures
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks.measure import TUTOR
from scripts.screenshot import screenshot

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
GAP = 24

# Each picture is some screens side by side: a command's arguments, then keys as tmux names them.
PICTURES = {
    "lesson": [
        (["learn", "baselines", "--seed", "1"], ["Right", "F6"]),
        (["learn", "baselines", "--seed", "1"], ["Right", "F6", *["Right"] * 3, "40", "Enter"]),
    ],
    "course-and-lab": [
        (["learn"], []),
        (["lab", "penguins", "mass ~ species * sex"], ["2"]),
    ],
}


def capture(arguments: list[str], keys: list[str]) -> Image.Image:
    with tempfile.TemporaryDirectory() as home:

        def tmux(*command: str | Path) -> str:
            env = os.environ | {"XDG_DATA_HOME": home, "LANG": "C.UTF-8"}
            line = ["tmux", "-u", "-f", os.devnull, "-S", f"{home}/socket", *command]
            return subprocess.run(line, env=env, check=True, capture_output=True, text=True).stdout

        tmux("new-session", "-d", "-x", "80", "-y", "24", TUTOR, *arguments)
        try:
            time.sleep(3)
            for key in keys:
                tmux("send-keys", key)
                time.sleep(0.5)
            return screenshot(tmux("capture-pane", "-ep"))
        finally:
            tmux("kill-server")


def side_by_side(screens: list[Image.Image]) -> Image.Image:
    size = sum(screen.width + GAP for screen in screens) - GAP, max(screen.height for screen in screens)
    picture, left = Image.new("RGBA", size), 0
    for screen in screens:
        picture.paste(screen, (left, 0))
        left += screen.width + GAP
    return picture.quantize(128)


if __name__ == "__main__":
    for name, screens in PICTURES.items():
        side_by_side([capture(*screen) for screen in screens]).save(FOLDER / f"{name}.png", optimize=True)
