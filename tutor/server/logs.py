"""The server's log, which all of its processes write and no student sees."""

import logging
from typing import TextIO


def start_logging(stream: TextIO) -> None:
    handler = logging.StreamHandler(stream)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("tutor").setLevel(logging.INFO)
    logging.getLogger("asyncssh").setLevel(logging.ERROR)
