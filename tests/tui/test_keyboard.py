import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textual.events import Key, Paste

from tutor.tui.keyboard import ESCAPE_SECONDS, MAX_PASTE, Keyboard

PAUSE = None
KEYS = {
    "7": "7",
    "é": "é",
    "?": "question_mark",
    "\r": "enter",
    "\r\n": "enter",
    "\x08": "backspace",
    "\x1b[B": "down",
    "\x1bOQ": "f2",
    "\x1b[[E": "f5",
    "\x1b[17~": "f6",
    "\x1b[1;5D": "ctrl+left",
    "\x1b[200~a\r\x1b[Bb\x1b[201~": "pasted a\r\x1b[Bb",
    "\x1b]11;rgb:ffff/ffff/dddd\x1b\\": "light",
    "\x1b]11;rgb:00/2b/36\a": "dark",
}


def read(*arrivals):
    keyboard = Keyboard()
    events = [
        one for text in arrivals for one in (keyboard.pause() if text is PAUSE else keyboard.feed(text))
    ]
    return [name_of(event) for event in events]


def name_of(event):
    if isinstance(event, Key):
        return event.key
    return f"pasted {event.text}" if isinstance(event, Paste) else "light" if event.is_light else "dark"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(list(KEYS)), max_size=8), st.lists(st.integers(0, 60), max_size=8))
def test_keys_read_the_same_wherever_the_link_cuts_them(sent, cuts):
    text, cuts = "".join(sent), sorted(cuts)
    pieces = [text[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]
    assert read(*pieces) == [KEYS[one] for one in sent]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("\x1b[]O0124;~A\a\\\r\n\x00\x9b�"), max_size=4))
def test_after_any_noise_and_a_pause_keys_work_again(noise):
    assert read(*noise, PAUSE, "7")[-1] == "7"


@pytest.mark.parametrize(
    ("arrivals", "keys"),
    [
        (["\x1b", PAUSE], ["escape"]),
        (["\x1b1"], ["escape", "1"]),
        (["\x1b\r"], ["escape", "enter"]),
        (["\x1b\x1b[A"], ["escape", "up"]),
        (["\x1bO", PAUSE], ["escape", "O"]),
        (["\x1bb"], ["ctrl+left"]),
        (["\x1b", "b"], ["escape", "b"]),
        (["\n\n\r\n\r"], ["enter"] * 4),
        (["\x1b[?2026;2$y\x1b[99;9~7"], ["7"]),
        (["\x1b[200~12", PAUSE, "3"], ["pasted 12", "3"]),
    ],
    ids=repr,
)
def test_what_is_ambiguous_is_read_as_it_was_meant(arrivals, keys):
    assert read(*arrivals) == keys


def test_only_a_lone_esc_is_given_up_on_quickly():
    keyboard = Keyboard()
    waits = []
    for text in "\x1b[B":
        list(keyboard.feed(text))
        waits.append(keyboard.patience)
    assert waits[0] == ESCAPE_SECONDS and waits[1] > 1 and waits[2] is None


def test_a_huge_paste_is_not_kept_whole():
    assert read(f"\x1b[200~{'7' * 3 * MAX_PASTE}\x1b[201~8") == [f"pasted {'7' * MAX_PASTE}", "8"]
