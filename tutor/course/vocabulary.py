"""The closed set of functions that a lesson may call, and the checking of their arguments."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache, lru_cache
from importlib import import_module
from types import FunctionType, NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from tutor.course.figure import Figure
from tutor.engine.model import Model
from tutor.engine.quantity import Quantity
from tutor.engine.table import Table
from tutor.engine.work_limit import spend
from tutor.errors import TutorError, suggest

# In the order of their cost to import: a lesson pays for figures only once it draws one.
MODULES = ("models", "arithmetic", "numbers", "tables", "plots", "labs")
MAX_DEPTH = 3  # of numbers made from numbers, as a standard error is from a coefficient
SUPPLIED = "lookup"  # a parameter that the evaluator fills in: the lesson's own names

_KINDS = {
    bool: "true or false",
    Quantity: "a number",
    float: "a number",
    int: "a whole number",
    str: "text in quotes",
    list: "a list",
    Model: "a model",
    Table: "data",
    Figure: "a figure",
}
_ELSEWHERE = {"lm": "fit", "ols": "fit", "relevel": "rebase", "summary": "coefficients", "nrow": "count"}
_WRONG = object()
_signature = lru_cache(maxsize=256)(inspect.signature)


@cache
def functions_in(module: str) -> dict[str, Callable[..., object]]:
    """A trailing underscore keeps a name such as `abs_` clear of Python's own; lessons leave it off."""
    defined = import_module(f"tutor.course.functions.{module}")
    return {
        name.removesuffix("_"): value
        for name, value in vars(defined).items()
        if isinstance(value, FunctionType) and value.__module__ == defined.__name__ and name[0] != "_"
    }


def all_functions() -> Iterator[tuple[str, Callable[..., object]]]:
    for module in MODULES:
        yield from functions_in(module).items()


def find_function(name: str) -> Callable[..., object]:
    for module in MODULES:
        if function := functions_in(module).get(name):
            return function
    meant = _ELSEWHERE.get(name, name)
    raise TutorError(f'there is no function "{name}"', suggest(meant, dict(all_functions()), "functions"))


def kind_of(value: object) -> str:
    return next(words for kind, words in _KINDS.items() if isinstance(value, kind))


def decided(number: Quantity) -> float:
    """A number's value, if the data decides it."""
    if not number.is_identified:
        remedy = "Equally good fits disagree on it. For the number that R prints, use printed(...)."
        raise TutorError(f"{number.name} is not identified", remedy)
    return number.value


def bind(
    function: Callable[..., object],
    arguments: Sequence[object],
    keywords: Mapping[str, object],
    lookup: object = None,
) -> inspect.BoundArguments:
    """Match arguments to parameters, whatever their values."""
    signature = _signature(function)
    if SUPPLIED in signature.parameters:
        keywords = {**keywords, SUPPLIED: lookup}
    try:
        return signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise TutorError(f"{function.__name__.removesuffix('_')}: {error}", _usage(function)) from None


def call(
    function: Callable[..., object],
    arguments: Sequence[object],
    keywords: Mapping[str, object],
    lookup: object,
) -> object:
    """Call a function after checking each argument against its annotation."""
    name, signature = function.__name__.removesuffix("_"), _signature(function)
    bound = bind(function, arguments, keywords, lookup)
    spend(50 + sum(map(_price, (*arguments, *keywords.values()))))
    if signature.return_annotation is Figure:
        widths = (len(one.names) for one in arguments if isinstance(one, Model))
        spend(2000 + sum(width * (400 + width) for width in widths))

    def checked(value: object, parameter: inspect.Parameter) -> object:
        if (converted := _converted(value, parameter.annotation)) is _WRONG:
            wanted = " or ".join(dict.fromkeys(map(_described, _options(parameter.annotation))))
            raise TutorError(
                f"{name} needs {wanted} for {parameter.name}, not {kind_of(value)}", _usage(function)
            )
        return converted

    for key, value in bound.arguments.items():
        parameter = signature.parameters[key]
        if parameter.kind is parameter.VAR_POSITIONAL:
            bound.arguments[key] = tuple(checked(one, parameter) for one in value)
        elif parameter.kind is parameter.VAR_KEYWORD:
            bound.arguments[key] = {word: checked(one, parameter) for word, one in value.items()}
        elif key != SUPPLIED:
            bound.arguments[key] = checked(value, parameter)
    return function(*bound.args, **bound.kwargs)


def _price(argument: object, depth: int = 0) -> float:
    """The steps to go through an argument once. Whatever does more, such as a fit, pays for that itself."""
    match argument:
        case Model():
            return 50 + argument.n * (1 + len(argument.variables)) / 20 + len(argument.names) ** 2 / 20
        case Table():
            return len(argument.columns) * (20 + len(argument) / 100)
        case Quantity():
            if depth > MAX_DEPTH:
                raise TutorError(
                    "this number is made from too many others in turn", "Work it out more directly."
                )
            parts = (getattr(one, field.name) for _, one in argument.terms for field in fields(one))
            return 5 + sum(_price(part, depth + 1) for part in parts if isinstance(part, Model | Quantity))
        case list():
            return sum(map(_price, argument))
        case str():
            return 5 * len(argument)
    return 0


def _options(annotation: Any) -> list[Any]:
    is_union = get_origin(annotation) in (UnionType, Union)
    return [one for one in get_args(annotation) if one is not NoneType] if is_union else [annotation]


def _converted(value: object, annotation: Any) -> object:
    for option in _options(annotation):
        if get_origin(option) is list and isinstance(value, list):
            items = [_converted(item, get_args(option)[0]) for item in value]
            return _WRONG if any(item is _WRONG for item in items) else items
        if isinstance(value, Quantity) and option is float:
            return decided(value)
        if isinstance(value, Quantity) and option is int and float(value).is_integer():
            return int(value.value)
        # To Python, True is a whole number too.
        if isinstance(option, type) and isinstance(value, option) and option is not int:
            return value
    return _WRONG


def _described(option: Any) -> str:
    return next(
        (words for kind, words in _KINDS.items() if issubclass(get_origin(option) or option, kind)), ""
    )


def _usage(function: Callable[..., object]) -> str:
    return " ".join((function.__doc__ or "").split())
