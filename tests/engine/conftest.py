from pathlib import Path

import pytest

from tutor.files.read import read_table

DATA = Path(__file__).parents[2] / "lessons" / "data"


@pytest.fixture(scope="session")
def penguins():
    return read_table(DATA / "penguins.csv")


@pytest.fixture(scope="session")
def raw_penguins():
    return read_table(DATA / "penguins-raw.csv")


@pytest.fixture(scope="session")
def titanic():
    return read_table(DATA / "titanic.csv")
