"""JSON records as the columns of a table, with a path of keys for each header."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import IO, Any

import polars as pl

from undersong.connect.histories.records import check_size, records
from undersong.connect.tables import MOST_FAULTS, BadTableError, Columns, fold_header, note_fault
from undersong.names import one_line

Keys = tuple[str, ...]

_BATCH = 100
"""Records. So few stay in the processor's cache while each field is taken from them."""
_DEEPEST = 3
_AT_ONCE_BYTES = 24 << 20
"""Spotify cuts its files at about half of this. Polars needs several times as much memory."""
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
    file: IO[bytes], wanted: Mapping[str, Keys], name: str, sample: Sequence[Any]
) -> Columns:
    """The columns, whose `line` is the record's place from 0.

    Nothing but the wanted fields is kept, so addresses and devices go no further than here.
    """
    faults: dict[int, str] = {}
    if (frame := _at_once(file, wanted)) is None:
        check_size(file, name, wanted["date"][-1], sample)
        frame = _one_by_one(records(file, name), wanted, name, faults)
    frame = frame.select(pl.all().str.strip_chars().replace("", None)).with_row_index("line")
    headers = {field: ".".join(keys) for field, keys in wanted.items()}
    return Columns(name, frame, headers, ",", faults)


def _at_once(file: IO[bytes], wanted: Mapping[str, Keys]) -> pl.DataFrame | None:
    """Three times as fast, but only for a small, sound array of flat records, as Spotify's are."""
    if "title" not in wanted or any(len(keys) > 1 for keys in wanted.values()):
        return None
    file.seek(0)
    schema = {keys[0]: pl.String for keys in wanted.values()}
    try:
        frame = pl.read_json(file.read(_AT_ONCE_BYTES), schema=schema)
    except pl.exceptions.PolarsError:
        return None
    frame.columns = list(wanted)
    # An object that wraps the records gives nulls, and half a character gives a NUL.
    wrapped = frame["date"].has_nulls() or frame["title"].is_null().all()
    has_nul = any(x.str.contains("\0", literal=True).any() for x in frame)
    return None if wrapped or has_nul or file.read(1) else frame


def _one_by_one(
    found: Iterator[tuple[int, Any]], wanted: Mapping[str, Keys], name: str, faults: dict[int, str]
) -> pl.DataFrame:
    texts: dict[str, list[str]] = {field: [] for field in wanted}
    empty = 0
    while values := [record for _, record in islice(found, _BATCH)]:
        for place, record in enumerate(values, len(texts["date"])):
            if not isinstance(record, dict):
                note_fault(faults, name, place, "it is not a whole JSON object")
        for field, keys in wanted.items():
            texts[field] += _texts(values, keys)
        last = zip(*(column[-len(values) :] for column in texts.values()), strict=True)
        if (empty := empty + len(values) - sum(map(any, last))) > MOST_FAULTS:
            clause = f"over {MOST_FAULTS:,} of its records have no date and no name"
            raise BadTableError(name, f"{clause}, so give a file of plays alone")
    return pl.DataFrame({field: _column(texts.pop(field)) for field in wanted})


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
        return pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:  # JSON can spell half a character.
        return pl.Series([one_line(text) for text in texts], dtype=pl.String)
