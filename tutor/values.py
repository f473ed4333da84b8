"""`@frozen`: a frozen dataclass that is quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which would be a sixth of the time to a
lesson's first page. Here it compiles `__init__`, and all classes share the rest.
"""

from collections.abc import Callable
from dataclasses import FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

_T = TypeVar("_T")


@overload
def frozen(cls: type[_T], /) -> type[_T]: ...
@overload
def frozen(*, eq: bool) -> Callable[[type[_T]], type[_T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: Any = None, /, *, eq: bool = True) -> Any:
    """With `eq=False`, as for a class that holds arrays, an instance equals only itself."""

    def define(cls: Any) -> Any:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` writes one, slowly
        dataclass(cls, repr=False, eq=False)
        methods: dict[str, object] = {"__setattr__": _set_once, "__delattr__": _refuse, "__repr__": _repr}
        if eq:
            key = attrgetter("__class__", *(one.name for one in fields(cls) if one.compare))
            methods["__eq__"] = lambda self, other: type(other) is type(self) and key(self) == key(other)
            methods["__hash__"] = lambda self: hash(key(self))
        for name, method in methods.items():
            if name not in vars(cls):
                setattr(cls, name, method)
        return cls

    return define(cls) if cls else define


def _set_once(self: Any, name: str, value: object) -> None:
    if name in self.__dict__ or name not in self.__dataclass_fields__:
        _refuse(self, name)
    self.__dict__[name] = value


def _refuse(self: object, name: str) -> None:
    raise FrozenInstanceError(f"cannot change {name!r}")


def _repr(self: Any) -> str:
    shown = (f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
