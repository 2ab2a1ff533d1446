"""JSON records as the columns of a table, with a path of keys for each header."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import polars as pl

from undersong.connect.tables import Columns, fold_header
from undersong.names import one_line

Keys = tuple[str, ...]

_BATCH = 20_000
_DEEPEST = 3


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
    batches = []
    while batch := list(islice(records, _BATCH)):
        for line, record in batch:
            if not isinstance(record, dict):
                faults[len(lines)] = "it is not a whole JSON object"
            lines.append(line)
        values = [record for _, record in batch]
        batches.append(pl.DataFrame([_column(values, keys).alias(f) for f, keys in wanted.items()]))
    frame = pl.concat(batches).with_row_index("line")
    headers = {field: ".".join(keys) for field, keys in wanted.items()}
    return Columns(name, frame, headers, ",", faults), lines


def _leaves(value: Any, keys: Keys = ()) -> Iterator[Keys]:
    if not isinstance(value, dict):
        yield keys
    elif len(keys) < _DEEPEST:
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key))


def _column(values: list[Any], keys: Keys) -> pl.Series:
    for key in keys:
        values = [value.get(key) if isinstance(value, dict) else None for value in values]
    texts = [str(value) if isinstance(value, str | int | float) else "" for value in values]
    try:
        column = pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:  # JSON can spell half a character.
        column = pl.Series(map(one_line, texts), dtype=pl.String)
    return column.str.strip_chars().replace("", None)
