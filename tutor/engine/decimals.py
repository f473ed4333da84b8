"""How many decimals matter on the scale of a model's data."""

import math

from tutor.engine.frame import Product
from tutor.engine.model import Model
from tutor.engine.numbers import decimals_for

MOST_DECIMALS = 10


def decimals_on_scale(model: Model, per: Product = frozenset()) -> int:
    """Three significant digits of the outcome's standard deviation; for a slope, over those of `per`."""
    scale = math.sqrt(model.frame.total_squares / model.n)
    for measure in per:
        scale /= float(measure.values.std()) or 1
    return min(decimals_for(scale), MOST_DECIMALS)


def decimals_to_predict(model: Model, column: int) -> int:
    """What a coefficient needs, for its rounding to stay that small once it is multiplied by its column."""
    frame, product = model.frame, model.design.block_of(column).product
    size = float(abs(frame.product_means()[:, frame.products.index(product)]).max()) if product else 1
    return decimals_on_scale(model) + math.ceil(math.log10(max(size, 1)))
