"""A preview without a screen: every step once, with its keys."""

from rich.text import Text

from tutor.quiz.preview import Preview
from tutor.render import styles
from tutor.render.console import Terminal
from tutor.render.preview import proof_sheet


def print_preview(preview: Preview) -> int:
    """Gives the number of problems."""
    terminal, heading = Terminal(), ""
    terminal.say(Text(f"{preview.title} (seed {preview.seed})", styles.HEADING))
    for position in range(max(len(preview.steps), 1)):
        preview.go_to(position)
        if preview.step and preview.step.heading != heading:
            heading = preview.step.heading
            terminal.say("", Text(f"== {heading} ==", styles.HEADING))
        terminal.say("", proof_sheet(preview.proof(), described=True))
    return len(preview.problems)
