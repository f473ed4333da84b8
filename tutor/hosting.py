"""Whether the learner is a guest on a class server, with no shell and no use for its paths."""

import os

HOSTED = "TUTOR_HOSTED"


def is_hosted() -> bool:
    return HOSTED in os.environ
