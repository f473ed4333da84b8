"""The same model as R, statsmodels or Stata code. `recipe` plans it, and a module per language spells it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutor.engine.model import Model

LANGUAGES = ("r", "python", "stata")


def translate(model: "Model", language: str, file: str | None = None) -> str:
    """Code that reads `file` and fits the model. With no file, the code holds the data."""
    from tutor.errors import TutorError, suggest

    if language not in LANGUAGES:
        raise TutorError(f'there is no language "{language}"', suggest(language, LANGUAGES, "languages"))
    paragraphs: list[list[str]] = import_module(f"{__name__}.{language}").write(model, file)
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"
