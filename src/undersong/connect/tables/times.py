"""Dates and times of day, in the spellings that exports and spreadsheets give them.

Half a million plays fall on a few thousand dates, so Polars parts each cell into its date and its
clock, and only the distinct dates are read in Python.
"""

import re
from collections.abc import Sequence
from datetime import date

import polars as pl

from undersong.domain.clock import DAY_S

ORDERS = ("dmy", "mdy", "ymd")

_CLOCK = (
    r"(?i)(?:T|\b)(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:(?<half>[ap])\.? ?m\b\.?)?\s*(?<utc>z\b|utc|gmt)?"
    r"\s*(?:(?<sign>[-+])(?<hours>\d\d?):?(?<minutes>\d\d)?\b)?"
)
_COMPACT = r"^((?:19|20)\d\d)(\d\d)(\d\d)T?(\d\d)(\d\d)(\d\d)(Z?)$"
_NUMBER = r"^(?:\d+(?:[.,]\d+)?|\d[.,]\d{9,}[eE]\+?\d\d?)$"
"""With an exponent and fewer digits, a spreadsheet has rounded the seconds away."""
_MONTHS = (
    "january januar janvier enero|february februar février febrero|march märz mrz mars marzo"
    "|april avril abril|may mai mayo|june juni juin junio|july juli juillet julio"
    "|august août agosto|september septembre septiembre|october oktober octobre octubre"
    "|november novembre noviembre|december dezember décembre diciembre"
)
_MONTH_OF = {
    name[:length]: month
    for month, names in enumerate(_MONTHS.split("|"), 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # the start of both juin and juillet
}
_FILLER = re.compile(
    r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of|de|[ecmp][sd]t|ces?t|bst)\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b|[年月日년월일]"
)
"""Weekdays, ordinals and the like. A zone's abbreviation leaves the clock as it was written."""
_COMPACT_DAY = re.compile(r"\s*(\d{4})(\d\d)(\d\d)(?:[.,]0+)?\s*")
_PART = re.compile(r"\d+|[^\W\d_]+")
_EPOCH = date(1970, 1, 1).toordinal()
_YEARS = range(1800, 2200)
_MOST_DATES = 150_000
"""More than those years have days, so the rest of such a column can be left unread."""
_SERIALS = (10_000, 80_000)
"""A spreadsheet's day numbers for 1927 to 2119. A bare year is below them."""
_SERIAL_OF_1970 = 25_569
_EPOCH_SECONDS = (1e8, 4e9)
"""1973 to 2096. Milliseconds and microseconds are told by their size."""


def parse(text: pl.Series, order: str | None) -> tuple[pl.DataFrame, list[str], pl.Series]:
    """The times, as `Columns.times` gives them, with null for what is none.

    Also the orders of day and month that fit the column equally well, and the rows on which those
    differ, for which the times are only a guess.
    """
    text = text.rename("text").str.replace(_COMPACT, "${1}-${2}-${3} ${4}:${5}:${6}${7}")
    is_number = text.str.contains(_NUMBER).fill_null(value=False)
    is_number &= ~text.str.contains(r"^(?:19|20)\d{6}(?:[.,]0+)?$").fill_null(value=False)
    written = text.set(is_number, None)
    dates = written.str.replace(_CLOCK, " ")
    distinct = dates.drop_nulls().unique(maintain_order=True).head(_MOST_DATES).to_list()
    readings = _best_readings(distinct, order)
    first, *others = readings.values()
    doubted = [d for at, d in enumerate(distinct) if any(days[at] != first[at] for days in others)]
    day = dates.replace_strict(distinct, first, default=None, return_dtype=pl.Int64)

    clock = clocks(written)
    bad_clock = clock["second"].is_null() & (dates != written)
    number = pl.col("text").str.replace(",", ".").cast(pl.Float64, strict=False)
    serial = pl.when(number.is_between(*_SERIALS)).then((number - _SERIAL_OF_1970) * DAY_S)
    epoch = pl.coalesce(
        pl.when((number / scale).is_between(*_EPOCH_SECONDS)).then((number / scale).floor())
        for scale in (1, 1e3, 1e6)
    )
    spelled = pl.when(~bad_clock).then(day * DAY_S + pl.col("second").fill_null(0))
    seconds = pl.when(is_number).then(pl.coalesce(serial.round(), epoch)).otherwise(spelled)
    is_epoch = pl.lit(is_number) & epoch.is_not_null()
    read = clock.with_columns(text).select(
        local=(seconds.cast(pl.Int64) * 1_000_000).cast(pl.Datetime("us")),
        offset_s=pl.when(is_epoch).then(0).otherwise("offset_s"),
        timed=is_epoch | pl.col("second").is_not_null() | (serial % DAY_S > 0).fill_null(False),
    )
    return read, list(readings), dates.is_in(doubted)


def clocks(text: pl.Series) -> pl.DataFrame:
    """The `second` of the day and `offset_s` from UTC that each cell tells, or null."""
    parts = text.str.extract_groups(_CLOCK).struct.unnest()
    hour, minute, second, hours, minutes = (
        pl.col(name).cast(pl.Int32, strict=False)
        for name in ("hour", "minute", "second", "hours", "minutes")
    )
    half = pl.col("half").str.to_lowercase()
    of_day = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    total = of_day * 3600 + minute * 60 + second.fill_null(0)
    # A leap second is the 60th, and some logs end their day at 24:00.
    valid = (total <= DAY_S) & (minute < 60) & (second.fill_null(0) <= 60)
    valid &= (half.is_null() | (hour <= 12)) & (hours.fill_null(0) <= 14)
    offset = (hours * 3600 + minutes.fill_null(0) * 60) * (1 - 2 * (pl.col("sign") == "-"))
    return parts.select(
        second=pl.when(valid).then(total).cast(pl.Int64),
        offset_s=pl.coalesce(offset, pl.when(pl.col("utc").is_not_null()).then(0)).cast(pl.Int32),
    )


def at_clock(read: pl.DataFrame, clock: pl.DataFrame) -> pl.DataFrame:
    """The dates of `read` at the times of day of `clock`, where that has one."""
    second = pl.lit(clock["second"])
    return read.select(
        local=pl.coalesce(pl.col("local").dt.truncate("1d") + pl.duration(seconds=second), "local"),
        offset_s=pl.coalesce(pl.lit(clock["offset_s"]), "offset_s"),
        timed=pl.col("timed") | second.is_not_null(),
    )


def _best_readings(dates: list[str], order: str | None) -> dict[str, list[int | None]]:
    """The dates as days since 1970, in each order that leaves the fewest unread."""
    orders = [order] if order else ["dmy", "mdy"]
    # With slashes or dots, hardly anyone puts a short year first.
    if not order and any(re.match(r"\s*\d\d-\d\d-\d\d\s*$", written) for written in dates):
        orders.append("ymd")
    parted = list(map(_parts, dates))
    readings = {order: [_day(parts, order) for parts in parted] for order in orders}
    fewest = min(days.count(None) for days in readings.values())
    return {order: days for order, days in readings.items() if days.count(None) == fewest}


def _parts(written: str) -> Sequence[str]:
    if compact := _COMPACT_DAY.fullmatch(written):
        return compact.groups()
    return _PART.findall(_FILLER.sub(" ", written.lower()))


def _day(parts: Sequence[str], order: str) -> int | None:
    if len(parts) != 3:
        return None
    named = [part in _MONTH_OF for part in parts]
    if len(parts[0]) == 4 and parts[0].isdigit():
        order = "ymd"
    elif named[0]:
        order = "mdy"
    elif named[1] and (order == "mdy" or len(parts[2]) == 4):
        order = "dmy"
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    try:
        number = int(year)
        if len(year) == 2:
            number += 2000 if number < 69 else 1900  # as POSIX's strptime has it
        found = date(number, _MONTH_OF.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return None
    return found.toordinal() - _EPOCH if found.year in _YEARS else None
