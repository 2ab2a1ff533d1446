"""The command that prints and draws the focus report."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from undersong.cli.common import Context, say

if TYPE_CHECKING:
    from undersong.app.focus_report import Part

_WIDTH = 80


def report(
    context: Context,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Also draw it, as PNG, SVG or PDF."),
    ] = None,
) -> None:
    """Show your concentration and presses, and how well Undersong reads them."""
    from undersong.app.focus_report import WINDOW, find, parts
    from undersong.app.session import local_time

    if output:
        from undersong.plots.canvas import format_of

        format_of(output)
    with context.library() as library:
        found = find(library, context.profile, local_time())
    if context.json:
        needs = {part.name: part.text for part in parts(found) if not part.tables}
        context.show(asdict(found) | {"needs": needs})
    else:
        lines = [line for part in parts(found) for line in _lines(part)]
        for line in (*lines, *textwrap.wrap(WINDOW, _WIDTH)):
            context.show(line=line)
    if output:
        from undersong.plots.focus import sheet

        output.write_bytes(sheet(found, format_of(output)))
        say(f"Drew {output}")


def _lines(part: "Part") -> Iterator[str]:
    yield part.title
    yield from textwrap.wrap(part.text, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    for table in part.tables:
        yield from ("", f"  {table.caption}:")
        first, *widths = (max(map(len, column)) for column in zip(*table.rows, strict=True))
        for name, *cells in table.rows:
            yield "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)])
    yield ""
