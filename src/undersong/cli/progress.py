"""Progress bars, which show only at a terminal and leave nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress, ProgressColumn, SpinnerColumn, TimeElapsedColumn

T = TypeVar("T")


def progress_bar(*columns: str | ProgressColumn) -> Progress:
    console = Console(stderr=True)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def counting(description: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to be told how many are done, and how many there are in all."""
    with progress_bar() as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def waiting(description: str) -> Iterator[None]:
    """For work that takes minutes in a large library, and has no steps to count."""
    with progress_bar(SpinnerColumn("line"), description, TimeElapsedColumn()) as bar:
        bar.add_task(description, total=None)
        yield


def awaited(description: str, results: Iterator[T]) -> Iterator[T]:
    """The sign of work is gone whenever a result is given, so that it can be printed."""
    while True:
        with waiting(description):
            if (result := next(results, None)) is None:
                return
        yield result
