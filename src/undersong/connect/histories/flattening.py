"""JSON records as the columns of a table, with a path of keys for each header."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import polars as pl

from undersong.connect.tables import Columns, fold_header
from undersong.names import one_line

Keys = tuple[str, ...]

_BATCH = 100
"""Records. So few stay in the processor's cache while each field is taken from them."""
_DEEPEST = 3
_SCALARS = frozenset({int, float, bool})


def paths(sample: Sequence[Any], spellings: Mapping[str, Sequence[str]]) -> dict[str, Keys]:
    """For each field that these records have, the keys that lead to it."""
    present = {fold_header("".join(keys)): keys for record in sample for keys in _leaves(record)}
    found: dict[str, Keys] = {}
    for field, names in spellings.items():
        held = (present[name] for name in map(fold_header, names) if name in present)
        if keys := next((keys for keys in held if keys not in found.values()), None):
            found[field] = keys
    return found


def flatten(
    records: Iterator[tuple[int, Any]], wanted: Mapping[str, Keys], name: str
) -> tuple[Columns, list[int]]:
    """The columns, whose `line` is the record's place from 0, and each record's real line.

    Nothing but the wanted fields is kept, so addresses and devices go no further than here.
    """
    faults: dict[int, str] = {}
    lines: list[int] = []
    texts: dict[str, list[str]] = {field: [] for field in wanted}
    while batch := list(islice(records, _BATCH)):
        numbers, values = zip(*batch, strict=True)
        for place, record in enumerate(values, len(lines)):
            if not isinstance(record, dict):
                faults[place] = "it is not a whole JSON object"
        lines += numbers
        for field, keys in wanted.items():
            texts[field] += _texts(values, keys)
    frame = pl.DataFrame({x: _column(texts.pop(x)) for x in wanted}).with_row_index("line")
    headers = {field: ".".join(keys) for field, keys in wanted.items()}
    return Columns(name, frame, headers, ",", faults), lines


def _leaves(value: Any, keys: Keys = ()) -> Iterator[Keys]:
    if not isinstance(value, dict):
        yield keys
    elif len(keys) < _DEEPEST:
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key))


def _texts(values: Sequence[Any], keys: Keys) -> list[str]:
    for key in keys:
        values = [value.get(key) if type(value) is dict else None for value in values]
    return [x if type(x) is str else str(x) if type(x) in _SCALARS else "" for x in values]


def _column(texts: list[str]) -> pl.Series:
    try:
        column = pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:  # JSON can spell half a character.
        column = pl.Series([one_line(text) for text in texts], dtype=pl.String)
    return column.str.strip_chars().replace("", None)
