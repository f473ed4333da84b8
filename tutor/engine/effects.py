"""A level's deviation, whether or not it has a column of its own."""

from functools import cached_property

import numpy as np

from tutor.engine.numbers import total
from tutor.engine.readings import AtPoint
from tutor.engine.table import Vector
from tutor.errors import TutorError


class Effect(AtPoint):
    """What a factor's own columns add at one level. Under effect coding, that level's deviation."""

    @cached_property
    def combination(self) -> Vector:
        if len(self.at) != 1:
            raise TutorError("an effect belongs to one level of one factor", 'Write effect(m, g="b").')
        model = self.model
        block = model.design.find_block(model.factor(*self.at).name)
        weights = np.zeros(len(model.names))
        weights[block.columns] = block.rows(model.point(self.at, block.variables), 1)[0]
        return weights

    @property
    def value(self) -> float:
        return total(self.combination * self.model.estimates)

    @property
    def name(self) -> str:
        return f"the deviation for {self.place}"
