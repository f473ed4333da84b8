"""The built-in data, which every command that takes DATA knows by name."""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from tutor.course.catalog import BUILT_IN_FOLDER
from tutor.engine.table import Table
from tutor.errors import TutorError, suggest
from tutor.files.read import read_table


class Sample(NamedTuple):
    """`outcome` and `predictor` make a good first model."""

    about: str
    outcome: str
    predictor: str


SAMPLES = {
    "penguins": Sample("333 penguins of three species", "mass", "species"),
    "legs": Sample("one human and one cat, small enough to work by hand", "legs", "species"),
    "titanic": Sample("who survived, by class, sex and age", "survived", "class"),
    "anes": Sample("944 voters, from liberal to conservative", "placement", "education"),
    "seattle": Sample("four years of daily temperatures", "temp_max", "month"),
    "grunfeld": Sample("11 firms' investment over 20 years", "invest", "firm"),
    "rand": Sample("visits to a doctor, by health", "visits", "health"),
    "penguins-raw": Sample("the penguins, with their missing values", "mass", "species"),
}


def read_sample(name: str, missing: Sequence[str] = ()) -> Table:
    if name == "legs":
        return Table.of({"species": ["human", "cat"], "legs": [2, 4]})
    return read_table(BUILT_IN_FOLDER / "data" / f"{name}.csv", missing=missing or None)


def read_data(
    data: str,
    missing: Sequence[str] = (),
    wanted: Collection[str] | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Table:
    """A file, or else built-in data. Ours never stands in for a missing `penguins.csv`, which may differ."""
    path = Path(data)
    if data in SAMPLES and not os.path.isfile(path):  # noqa: PTH113 (pathlib may raise)
        return read_sample(data, missing)
    if not os.path.lexists(path) and data == path.name and (not path.suffix or path.stem in SAMPLES):
        remedy = suggest(path.stem, SAMPLES, "built-in data sets")
        raise TutorError("there is no such file or built-in data", remedy, file=data)
    return read_table(path, missing=missing or None, wanted=wanted, on_progress=on_progress)
