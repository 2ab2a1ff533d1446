"""Printing and drawing a guide's report."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from undersong.app.report import Part
from undersong.cli.common import Context, say

_WIDTH = 80


Picture = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Also draw it, as PNG, SVG or PDF."),
]


def tell(context: Context, guide: str, output: Path | None) -> None:
    """Print a guide's report, and draw it if asked."""
    from undersong.app.session import local_time

    if output:
        from undersong.plots.canvas import format_of

        format_of(output)
    teller = import_module(f"undersong.app.{guide}.report")
    with context.library() as library:
        found = teller.find(library, context.profile, local_time())
    parts = teller.parts(found)
    if context.json:
        needs = {part.name: part.text for part in parts if not part.tables}
        context.show(asdict(found) | {"needs": needs})
    else:
        print_parts(context, parts)
        for line in textwrap.wrap(teller.WINDOW, _WIDTH):
            context.show(line=line)
    if output:
        from undersong.plots.report import sheet

        charts = import_module(f"undersong.plots.{guide}").CHARTS
        output.write_bytes(sheet(charts, found, parts, format_of(output)))
        say(f"Drew {output}")


def print_parts(context: Context, parts: Iterable[Part]) -> None:
    for part in parts:
        for line in _lines(part):
            context.show(line=line)


def _lines(part: Part) -> Iterator[str]:
    yield part.title
    yield from textwrap.wrap(part.text, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    for table in part.tables:
        yield from ("", f"  {table.caption}:")
        first, *widths = (max(map(len, column)) for column in zip(*table.rows, strict=True))
        for name, *cells in table.rows:
            yield "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)])
    yield ""
