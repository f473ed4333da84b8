"""What the tutor says back."""

from enum import Enum

from tutor.course.passage import Passage
from tutor.course.scope import Content
from tutor.errors import Span, TutorError
from tutor.hosting import as_shown
from tutor.quiz.problem import Prompt, verbatim
from tutor.values import frozen


class Tone(Enum):
    CORRECT = "correct"
    WRONG = "wrong"
    UNMARKED = "unmarked"
    HELP = "help"
    NOTE = "note"


@frozen
class Feedback:
    """`lead` and `message` are short enough to sit under the answer box. `detail` may be of any length."""

    tone: Tone
    lead: str
    message: Passage | None = None
    detail: tuple[Content, ...] = ()
    span: Span | None = None  # the part of the reply that is at fault
    settles: bool = False  # the question is done with
    prompt: Prompt | None = None  # the question as it now stands, if the reply changed it


def note(text: str) -> Feedback:
    return Feedback(Tone.NOTE, "", verbatim(text))


def not_marked(error: TutorError) -> Feedback:
    error = as_shown(error)
    message = error.message.rstrip(".")
    if message.split()[0].lower() in _OUR_OWN_WORDS:
        message = message[0].upper() + message[1:]
    text = f"{message}{'' if message.endswith('?') else '.'} {error.remedy}".strip()
    return Feedback(Tone.UNMARKED, "Not marked.", verbatim(text), span=error.span)


# A message may also start with a name from the data, whose letter case must be left alone.
_OUR_OWN_WORDS = {"a", "an", "the", "this", "there", "these", "in", "one", "two", "only", "your", "progress"}
