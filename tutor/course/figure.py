"""What every figure is: a frozen description, which `render` draws."""

from dataclasses import dataclass
from typing import Self

from tutor.engine.quantity import Quantity


@dataclass(frozen=True, eq=False)
class Figure:
    def concealing(self, key: Quantity | None) -> Self:
        """This figure as a question is given it: without meanings, and without the quantity asked for."""
        return self
