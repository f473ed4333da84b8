"""The one table from a kind of reading to its working, and the working of a sum of readings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import singledispatch

from tutor.engine.model import Model
from tutor.engine.numbers import listed
from tutor.engine.quantity import Quantity, Reading
from tutor.engine.readings import OfRows
from tutor.quiz.working.ideas import idea_of_difference, idea_of_sum
from tutor.quiz.working.screen import Screen
from tutor.quiz.working.step import MOST_TERMS, Step, weighted


@singledispatch
def step_for(reading: Reading, screen: Screen) -> Step:
    """Each kind registers its own definition."""
    return Step(reading.name, reading.value, idea=f"You are looking for {reading.name}.")


def step_of(quantity: Quantity, screen: Screen, name: str = "the answer") -> Step:
    if quantity.reading:
        return step_for(quantity.reading, screen)
    if len(quantity.terms) > MOST_TERMS:
        return Step(name, quantity.value, idea="This is a long sum of numbers from the fit.")
    titles, legend = _titles(quantity.models)
    terms = [(weight, _term(reading, titles, screen)) for weight, reading in quantity.terms]
    idea = idea_of_difference(quantity) or idea_of_sum(quantity) or _idea_of_pieces(terms, len(titles))
    return weighted(name, terms, quantity.constant).saying(idea + legend)


def _idea_of_pieces(terms: Sequence[tuple[float, Step]], models: int) -> str:
    """What is true of one model's piece would mislead about a sum across models."""
    if models > 1:
        return "The pieces come from different models. Find each in its own, and then put them together."
    ideas = list(dict.fromkeys(step.idea for _, step in terms))
    return " ".join(ideas) if len(ideas) < 3 else "Find each piece first, and then put them together."


def _term(reading: Reading, titles: Mapping[Model, str], screen: Screen) -> Step:
    step = step_for(reading, screen)
    if len(titles) == 1 or isinstance(reading, OfRows):
        return step
    return replace(step, name=f"{step.name} in {titles[reading.model]}")


def _titles(models: Sequence[Model]) -> tuple[dict[Model, str], str]:
    """What to call each model of a sum, and a sentence that says so where it is needed."""
    if len(models) == 2 and (new := next((one for one in models if one.origin in models), None)):
        return {one: f"the {'new' if one is new else 'old'} model" for one in models}, ""
    titles = {model: f"model {number}" for number, model in enumerate(models, 1)}
    legend = listed([f"{title} is {model}" for model, title in titles.items()])
    return titles, f" Here {legend}." if len(models) > 1 else ""
