"""A step as its author sees it: what the learner is shown, and then what they are not."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from tutor.quiz.preview import Answers, Proof, Recognised
from tutor.render import dialogue, styles
from tutor.render.layout import Hanging, problem, spaced
from tutor.render.prose import prose


def proof_sheet(proof: Proof, with_answers: bool = True, described: bool = False) -> RenderableType:
    parts: list[RenderableType] = [
        Hanging(Text("┃ ", styles.BAD), problem(error), repeat=True) for error in proof.problems
    ]
    parts += dialogue.content(proof.text, described)
    if prompt := proof.prompt:
        parts += dialogue.content([*dialogue.given(prompt.figures), *prompt.ask], described)
        start = f"{prompt.start}  " if prompt.start else ""
        box = Text.assemble(("> ", styles.HEADING), start, (f"({prompt.instruction})", styles.MUTED))
        parts.append(Group(dialogue.options(prompt.options), box))
    if proof.answers and with_answers:
        parts.append(Group(*_answers(proof.answers, described)))
    return spaced(parts)


def _answers(answers: Answers, described: bool) -> Iterator[RenderableType]:
    yield Hanging(Text("Key  ", styles.HEADING), Text(answers.key, styles.GOOD))
    wrong = [_wrong(one) for one in answers.recognised]
    yield from _labelled("Wrong replies that are recognised", wrong)
    hints = [Hanging(Text(f"{number}. "), prose(hint)) for number, hint in enumerate(answers.hints, 1)]
    yield from _labelled("Hints", hints)
    yield from _labelled("Solution", list(dialogue.content(answers.solution, described)))


def _wrong(one: Recognised) -> RenderableType:
    is_quoted = str(one.feedback).startswith(f"{one.reply} ")
    lead = ", ".join(filter(None, ["" if is_quoted else one.reply, one.name])) or one.reply
    return Hanging(Text("✗ ", styles.BAD), prose(one.feedback, Text(f"{lead}:", styles.CAUTION)))


def _labelled(label: str, parts: Sequence[RenderableType]) -> Iterator[RenderableType]:
    if parts:
        yield Text(label, styles.HEADING)
        yield Hanging(Text("  "), Group(*parts))
