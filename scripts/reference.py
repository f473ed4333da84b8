"""Make docs/reference.md from the definitions of keys, kinds of question, functions and mistakes.

python scripts/reference.py
"""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path

from tutor.course import catalog, definitions, lesson, outline, question, simulation, vocabulary
from tutor.engine import work_limit
from tutor.quiz.kinds.table import KINDS
from tutor.quiz.mistakes.catalogue import CONCEPTUAL, rules

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"

SETTING = """\
---
title: Kinds of question
---

```simulate factory
factors:
  shift: day, night
outcome:
  units: 10..40
rows: 2..4
```

```let
m = fit("units ~ shift", factory)
swapped = reverse(m, "shift")
```

```question
id: baseline-mean
given: table(factory)
ask: What is the mean for day?
answer: mean(m, shift="day")
```"""

LIMITS = {
    "Bytes in a lesson file": outline.MAX_BYTES,
    "Blocks and pages": outline.MAX_BLOCKS,
    "Questions": lesson.MAX_QUESTIONS,
    "Names": lesson.MAX_NAMES,
    "`simulate` blocks": lesson.MAX_SIMULATIONS,
    "Rows in one of them": simulation.MAX_ROWS,
    "Characters in the name of a column or level": definitions.MAX_LABEL,
    "Choices in a question": question.MAX_CHOICES,
    "[Steps of work](writing-lessons.md#safety) on one draw": work_limit.MAX_STEPS,
}


def reference() -> str:
    parts = [
        "# Lesson reference",
        "[Writing lessons](writing-lessons.md) has the tutorial and the format."
        " `python scripts/reference.py` makes this page from the definitions in the code.",
        "[Keys](#keys) · [Kinds of question](#kinds-of-question) · [Functions](#functions)"
        " · [Known mistakes](#known-mistakes) · [Limits](#limits)",
        *_keys(),
        *_kinds(),
        *_functions(),
        *_mistakes(),
        "## Limits",
        _table(("In one lesson", "At most"), ((what, f"{most:,}") for what, most in LIMITS.items())),
    ]
    return "\n\n".join(parts) + "\n"


def _keys() -> Iterator[str]:
    blocks: Mapping[str, Mapping[str, str]] = {
        f"`{catalog.COURSE_FILE}`": catalog.COURSE_KEYS,
        "Front matter": catalog.FRONT_KEYS,
        "`data`": definitions.DATA_KEYS,
        "`simulate`": simulation.KEYS,
        "`question`": {name: key.meaning for name, key in question.KEYS.items()},
    }
    yield "## Keys"
    for title, keys in blocks.items():
        yield f"### {title}"
        yield _table(("Key", "Meaning"), ((f"`{name}`", meaning) for name, meaning in keys.items()))


def _kinds() -> Iterator[str]:
    yield "## Kinds of question"
    yield "One key decides a question's kind. The examples go on from this lesson:"
    yield f"````markdown\n{SETTING}\n````"
    for kind in KINDS:
        yield f"### `{kind.KEY}`"
        yield re.sub(r"(?s)```question.*?```", r"````markdown\n\g<0>\n````", inspect.getdoc(kind) or "")
        for lead, keys in (("Needs", kind.NEEDS), ("May have", kind.TAKES)):
            if keys:
                yield f"{lead}: {', '.join(f'`{key}`' for key in keys)}."


def _functions() -> Iterator[str]:
    yield "## Functions"
    yield "`m` is a model. `**at` stands for any number of `column=value`."
    for module in vocabulary.MODULES:
        yield f"### {(import_module(f'tutor.course.functions.{module}').__doc__ or '').rstrip('.')}"
        functions = vocabulary.functions_in(module).items()
        yield _table(
            ("Function", "Gives"), ((_call(name, f), inspect.getdoc(f) or "") for name, f in functions)
        )


def _call(name: str, function: Callable[..., object]) -> str:
    parameters = (
        str(one.replace(annotation=one.empty)).replace("'", '"').replace("=None", "=...")
        for one in inspect.signature(function).parameters.values()
        if one.name != vocabulary.SUPPLIED
    )
    return f"`{name}({', '.join(parameters)})`"


def _mistakes() -> Iterator[str]:
    yield "## Known mistakes"
    yield (
        "A wrong number is held against each of these. Name one in `targets` to make sure that it never gives"
        " the key, or in a choice's `mistake` to file that choice under it."
    )
    numeric = ((f"`{name}`", rule.doc) for name, rule in sorted(rules().items()))
    concepts = ((f"`{name}`", f"{one.mistake}. For choices only.") for name, one in CONCEPTUAL.items())
    yield _table(("Name", "Mistake"), (*numeric, *concepts))


def _table(headings: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    lines = (" | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in row) for row in rows)
    return "\n".join(f"| {line} |" for line in (" | ".join(headings), "--- | ---", *lines))


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
