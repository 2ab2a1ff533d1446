"""The values in a weather table's cells, before anything is known of their column's unit."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from undersong.connect.readings.units import DEPTH, Measure, Unit
from undersong.connect.tables import Columns
from undersong.connect.weather_tables.headers import heading
from undersong.domain.arrays import Floats
from undersong.domain.weather import Variable

_TRACE = "0.001"
"""Too little to measure in any unit, and yet not nothing."""
_UNIT_AFTER = r"^(.*\d)\s*([^\d\s.,)-][^\d]*)$"
_YES, _NO = r"(?i)^(?:y|yes|true|x|ja|oui|s[ií]|✓)$", r"(?i)^(?:n|no|false|nein|non)$"
_WORDS = {
    Variable.RAIN: r"rain|drizzle|sleet|showers?",
    Variable.SNOW: r"snow|sleet|blizzard|flurr",
    Variable.FOG: r"fog",
    Variable.THUNDERSTORM: r"thunder|t-?storm|lightning",
}


@dataclass(frozen=True, slots=True, eq=False)
class Written:
    """A column's numbers as they stand."""

    values: Floats
    unit: Unit | None
    """By the header, or else by most of the cells that state one."""
    stated: dict[Unit, NDArray[np.bool_]]
    """The rows that state a unit of their own."""

    def in_ours(self, unit: Unit) -> Floats:
        """Converted, taking `unit` for the cells that state none."""
        converted = unit.convert(self.values)
        for own, rows in self.stated.items():
            converted[rows] = own.convert(self.values[rows])
        return converted


def written(columns: Columns, field: str, measure: Measure) -> Written:
    text = columns[field].replace(["M", "m"], None)  # for missing, in American reports
    if measure is DEPTH:
        text = text.str.replace(r"(?i)^(?:t|tr|trace)\.?$", _TRACE)
    after = text.str.extract(_UNIT_AFTER, 2)
    units = {suffix: measure.unit(suffix) for suffix in after.drop_nulls().unique()}
    stated = {
        unit: after.is_in([s for s in units if units[s] is unit]).fill_null(False).to_numpy()
        for unit in set(units.values())
        if unit
    }
    is_unit = after.is_in([suffix for suffix, unit in units.items() if unit or suffix == "°"])
    bare = text.str.extract(_UNIT_AFTER, 1).zip_with(is_unit.fill_null(False), text)
    # A column may spell its decimals otherwise than a trace is spelled here.
    is_trace = (bare == _TRACE).fill_null(False)
    numbers = columns.with_text(field, bare.set(is_trace, None)).numbers(field).to_numpy()
    values = np.where(is_trace.to_numpy(), float(_TRACE), numbers)
    usual = max(stated, key=lambda unit: stated[unit].sum(), default=None)
    return Written(values, heading(columns.headers[field]).unit or usual, stated)


def as_numbers(columns: Columns, field: str) -> Columns:
    """With 1 and 0 for yes and no. A column that only ever marks yes means no by a blank."""
    text = columns[field].str.replace(_YES, "1").str.replace(_NO, "0")
    only_marks = text.drop_nulls().unique().to_list() == ["1"]
    return columns.with_text(field, text.fill_null("0") if only_marks else text)


def events(text: pl.Series) -> dict[Variable, Floats]:
    """What words such as "Fog-Rain" say. A blank says that nothing happened."""
    words = text.fill_null("").str.normalize("NFKC").str.to_lowercase()
    words = words.str.replace_all(r"no \w+|(snow) showers?", "$1")
    return {
        event: words.str.contains(pattern).cast(pl.Float64).to_numpy()
        for event, pattern in _WORDS.items()
    }
