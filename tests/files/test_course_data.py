from importlib.resources import files

import numpy as np
import pytest

from tutor.files.read import read_table

DATA = files("tutor") / "lessons" / "data"


# The means are R's: mean(read.csv(file)[[column]], na.rm = TRUE).
@pytest.mark.parametrize(
    ("name", "rows", "column", "mean"),
    [
        ("penguins", 333, "mass", 4207.05705706),
        ("penguins-raw", 344, "mass", 4201.75438596),
        ("titanic", 2201, "survived", 0.323034984098),
        ("anes", 944, "placement", 4.32521186441),
        ("grunfeld", 220, "invest", 133.3119),
        ("rand", 20190, "visits", 2.86042595344),
        ("seattle", 1461, "temp_max", 16.43908282),
    ],
)
def test_the_course_data_reads_as_it_does_in_r(name, rows, column, mean):
    table = read_table(DATA / f"{name}.csv")
    assert len(table) == rows
    assert np.nanmean(table.column(column).values) == pytest.approx(mean, rel=1e-9)
    assert not any(getattr(each, "doubt", None) for each in table.columns.values())
