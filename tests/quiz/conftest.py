import pytest


@pytest.fixture
def pose(write_lesson, open_walk):
    """Start a lesson of some definitions and then questions q1, q2..., each given by its other keys."""

    def pose_(definitions, *blocks):
        questions = (f"```question\nid: q{n}\nask: Well?\n{keys}\n```\n" for n, keys in enumerate(blocks, 1))
        return open_walk(write_lesson(definitions + "".join(questions)), restart=True)

    return pose_
