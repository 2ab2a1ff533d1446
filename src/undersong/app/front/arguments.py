"""A program's arguments. Wrong types are refused by the annotations that its checker would read.

Pydantic would do this, but takes longer to import than a playlist takes to make.
"""

import inspect
import os
import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from undersong.app.home import Folder
from undersong.domain.errors import UndersongError
from undersong.domain.mood import Journey
from undersong.domain.situation import Reference, Situation
from undersong.domain.track import Track
from undersong.mix.entry import Entry

P = ParamSpec("P")
T = TypeVar("T")
Class = TypeVar("Class", bound=type)

# So that NumPy's numbers pass too.
_NUMBERS = {int: Integral, float: Real}
# A program is given these and does not make them, so their many fields need no looking into.
_OUR_OWN = Track, Entry
_CURES = {Journey: 'journey("anxious:calm") makes one', Reference: "Library.find() gives one"}


def checked(kind: Class) -> Class:
    """Have the constructor and the public methods raise `TypeError` for a wrong argument."""
    for name, method in list(vars(kind).items()):
        if inspect.isfunction(method) and (name == "__init__" or not name.startswith("_")):
            setattr(kind, name, checking(method))
    return kind


def checking(function: Callable[P, T]) -> Callable[P, T]:
    signature = inspect.signature(function)

    @wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        for name, given in signature.bind(*arguments, **options).arguments.items():
            parameter = signature.parameters[name]
            for value in given if parameter.kind is parameter.VAR_POSITIONAL else [given]:
                for fault in _faults(name, value, parameter.annotation):
                    raise TypeError(f"In {function.__qualname__}(), {fault}.")
        return function(*arguments, **options)

    return call


def check_count(name: str, count: int | None, least: int) -> None:
    if count is not None and count < least:
        raise UndersongError(f"{count} will not do for {name}; give {least} or more.")


def several(given: Folder | Iterable[Folder]) -> list[str]:
    """One name is not a list of its letters."""
    return [os.fspath(x) for x in ([given] if isinstance(given, str | os.PathLike) else given)]


def lasting(situation: Situation | None, minutes: float | None) -> Situation:
    situation = Situation() if situation is None else situation
    return situation if minutes is None else replace(situation, minutes=minutes)


def _faults(name: str, value: object, hint: Any) -> Iterator[str]:
    choices = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    if not any(_fits(value, choice) for choice in choices):
        cure = "".join(f"; {_CURES[choice]}" for choice in choices if choice in _CURES)
        wanted = " or ".join(map(_spell, choices))
        yield f"{name} must be {wanted}, not {reprlib.repr(value)}{cure}"
    elif is_dataclass(value) and not isinstance(value, _OUR_OWN):
        for field in fields(value):
            part = getattr(value, field.name)
            yield from _faults(f"{name}.{field.name}", part, field.type)


def _fits(value: object, hint: Any) -> bool:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind is Literal:
        return value in parts
    if kind in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if kind is inspect.Parameter.empty or kind is Any or not isinstance(kind, type):
        return True  # As for an annotation in quotes, whose class is imported only when needed.
    if kind in _NUMBERS:
        return isinstance(value, _NUMBERS[kind]) and not isinstance(value, bool)
    if not isinstance(value, kind):
        return False
    # An iterator is not looked into, since that would use it up.
    several = len(parts) == 1 and isinstance(value, Collection)
    return not several or (not isinstance(value, str) and all(_fits(x, parts[0]) for x in value))  # type: ignore[attr-defined]


def _spell(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind is Literal:
        return f"one of {', '.join(map(repr, parts))}"
    if kind in (Union, UnionType):
        return " or ".join(map(_spell, parts))
    inner = f"[{_spell(parts[0])}]" if len(parts) == 1 else ""
    return "None" if kind is NoneType else f"{kind.__name__}{inner}"
