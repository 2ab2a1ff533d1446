"""The kinds of row in the tables: a command, a server's start, a route and a Python call.

A name is what is run, and after any comma, how. In an argument, `$first.id` is that of the `Stage`,
`@name` is a file in its folder, and a function is called with the stage. None of that is timed.
"""

import json
import os
import shlex
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from inspect import isfunction
from typing import Any

import undersong
from benchmarks.scale import cost
from benchmarks.scale.cost import Cost
from benchmarks.scale.stage import Stage
from benchmarks.scan import UNDERSONG


@dataclass(frozen=True, slots=True)
class Operation:
    name: str
    """Empty for a step that only prepares."""
    run: Callable[[Stage], Cost]
    served: bool = False
    times: int = 1


Row = Operation | tuple[Operation, ...]
"""In a tuple, each needs those before it, or undoes them."""


def step(act: Callable[[Stage], object]) -> Operation:
    return Operation("", act)


def command(name: str, words: str = "", *, typed: str = "", served: bool = False) -> Operation:
    def run(stage: Stage) -> Cost:
        line = [UNDERSONG, "--home", stage.home, *_bare(name).split()]
        return cost.of_command([*line, *map(str, _fill(shlex.split(words), stage))], typed)

    return Operation(f"undersong {name}", run, served)


def start(name: str, *words: str) -> Operation:
    """The time is until a track can play, and the memory until its scan is over."""

    def run(stage: Stage) -> Cost:
        began = time.perf_counter()
        with cost.in_server(stage.launch(*_bare(name).split(), *words)) as taken:
            stage.await_sound()
            ready_s = time.perf_counter() - began
            stage.serve()
        stage.stop()
        return Cost(ready_s, taken.megabytes)

    return Operation(f"undersong {name}", run)


def route(name: str, body: object = None, /, *, times: int = 1, **given: object) -> Operation:
    """What is `given` fills the path, and the rest is the query. `bearer=False` is a browser."""

    def run(stage: Stage) -> Cost:
        (method, path), query = _bare(name).split(), _fill(given, stage)
        inside = {x: query.pop(x) for x in given if f"{{{x}}}" in path}
        headers = {} if query.pop("bearer", True) else {"Authorization": ""}
        sent = _fill(body, stage)
        content = {"content" if isinstance(sent, bytes) else "json": sent}
        asking = stage.api.stream(
            method, path.format_map(inside), params=query, headers=headers, **content
        )
        with cost.in_server(stage.server) as taken, asking as answer:
            kind = answer.headers.get("content-type", "")
            told = next(answer.iter_lines()) if "event-stream" in kind else answer.read()
        if answer.is_error:
            raise RuntimeError(f"{answer.status_code} {answer.text}")
        stage.last = json.loads(told) if "json" in kind else None
        return taken

    return Operation(name, run, served=True, times=times)


def call(name: str, /, *arguments: object, times: int = 1, **options: object) -> Operation:
    """A property is read, and an iterator is run to its end."""

    def run(stage: Stage) -> Cost:
        kind, _, member = _bare(name).rpartition(".")
        owner = _owner(kind, stage)
        given = partial(_use, owner, member, *_fill(arguments, stage), **_fill(options, stage))
        with cost.here() as taken:
            stage.last = given()
            if isinstance(stage.last, Iterator):
                deque(stage.last, 0)
        return taken

    return Operation(name, run, times=times)


def _owner(kind: str, stage: Stage) -> object:
    if kind == "Session":
        if stage.session.now:
            stage.session.hear(9)  # Or else a press would teach nothing.
        return stage.session
    owners = {"": undersong, "Library": stage.library}
    return owners[kind] if kind in owners else getattr(stage.library, kind.lower())


def _use(owner: object, member: str, /, *arguments: object, **options: object) -> object:
    found = getattr(owner, member)
    return found(*arguments, **options) if callable(found) else found


def _bare(name: str) -> str:
    return name.partition(",")[0]


def _fill(value: Any, stage: Stage) -> Any:
    match value:
        case str() if value.startswith("$"):
            return reduce(_part, value[1:].split("."), stage)
        case str() if value.startswith("@"):
            return os.fspath(stage.folder / value[1:])
        case dict():
            return {name: _fill(x, stage) for name, x in value.items()}
        case list() | tuple():
            return [_fill(x, stage) for x in value]
    return value(stage) if isfunction(value) else value


def _part(whole: Any, name: str) -> Any:
    if name.isdigit():
        return whole[int(name)]
    return whole[name] if isinstance(whole, dict) else getattr(whole, name)


def chains(rows: Iterable[Row]) -> list[tuple[Operation, ...]]:
    return [row if isinstance(row, tuple) else (row,) for row in rows]
