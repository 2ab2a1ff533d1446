"""What a header says: which quantity, which statistic of it, and in what unit."""

import re
from typing import NamedTuple

from undersong.connect.readings import units
from undersong.connect.readings.units import Measure, Unit
from undersong.connect.tables import fold_header
from undersong.domain.weather import Variable

_QUANTITIES: dict[str, tuple[str, Measure]] = {
    "temperature": ("temperature|temperatura?|temp|t", units.TEMPERATURE),
    "dew point": ("dewpoint(?:temp(?:erature)?)?|dewpt?|dew|dwpt|adpt|taupunkt", units.TEMPERATURE),
    "humidity": ("humidity|humidite|humedad|humid|hum|rhum|rhav|rh|luftfeuchte", units.SHARE),
    "cloud": ("clouds?(?:cover|amount|iness|all)?|cldc", units.SHARE),
    "sea level": ("sealevel(?:pressure)?|pressure(?:msl|sealevel)|m?slp|aslp", units.PRESSURE),
    "pressure": ("(?:surface|station|barometric)?pressure|press?|luftdruck", units.PRESSURE),
    "wind": ("wind(?:speed)?|wspd|awnd|wdsp|ws", units.SPEED),
    "visibility": ("visibility|visib|vis", units.DISTANCE),
    "precipitation": (
        "precipitations?|precipitacion|precip|prcp|prectot(?:corr)?|niederschlag",
        units.DEPTH,
    ),
    "rainfall": ("rainfall|regen|pluie|lluvia", units.DEPTH),
    "rain": ("rain(?:ed|ing|y)?", units.DEPTH),
    "snowfall": ("snowfall", units.DEPTH),
    "snow": ("snow(?:ed|ing|y)?", units.DEPTH),
}
_STATISTICS = "(?P<{0}min>minimum|min|low(?:est)?)|(?P<{0}max>maximum|max|high(?:est)?)"
_PADDING = (
    "mean|average|avg|ave|daily|total|sum|amount|accumulation|air|outdoor|outside|relative|rel"
    "|derived|2m|10m"
)
_PATTERNS = {
    quantity: re.compile(
        rf"(?:{_STATISTICS.format('pre')}|{_PADDING})*(?:{stem})"
        rf"(?:{_STATISTICS.format('post')}|{_PADDING}|(?P<unit>"
        + "|".join(spelling for unit in measure.units for spelling in unit.spellings.split())
        + "))*"
    )
    for quantity, (stem, measure) in _QUANTITIES.items()
}
_LONGEST = 60
_ZONE = re.compile(r"[A-Z]{1,3}[SDE]T|GMT|UTC|MSK", re.IGNORECASE)
"""Weather Underground heads its dates with the name of their time zone."""

SPELLINGS = {
    "date": [
        "date",
        "datetime",
        "observation date",
        "local date",
        "datum",
        "fecha",
        "yyyymmdd",
        "timestamp",
        "dt",
        "day",
        "time",
        "EST",
    ],
    "clock": ["time"],
    "year": ["year"],
    "month": ["month", "mo"],
    "day": ["day", "dy"],
    Variable.TEMP_C: ["temperature"],
    Variable.TEMP_MIN_C: ["temperature min"],
    Variable.TEMP_MAX_C: ["temperature max"],
    Variable.DEW_POINT_C: ["dew point"],
    Variable.HUMIDITY_PCT: ["humidity"],
    Variable.CLOUD_PCT: ["cloud"],
    Variable.PRESSURE_HPA: ["sea level", "pressure"],
    Variable.WIND_KMH: ["wind"],
    Variable.VISIBILITY_KM: ["visibility"],
    Variable.PRECIP_MM: ["precipitation", "rainfall"],
    Variable.RAIN: ["rain"],
    Variable.SNOW: ["snowfall", "snow"],
    Variable.FOG: ["fog", "foggy", "wt01"],
    Variable.THUNDERSTORM: ["thunderstorm", "thunder", "storm", "wt03"],
    "code": ["weather code", "wmo code", "wmo"],
    "events": ["events", "conditions", "condition", "weather", "weather main", "summary"],
    "strange": ["temperature (x)", "precipitation (x)", "rainfall (x)", "rain (x)"],
    "station": ["station", "location id", "location", "city", "name"],
    "song": ["title", "track", "track name", "song", "artist", "artist name"],
}


class Heading(NamedTuple):
    key: str
    """The same for all headers of one meaning."""
    unit: Unit | None = None


def heading(header: str) -> Heading:
    """The same for "Max TemperatureF", "temperature_2m_max (°F)" and "tmax_f"."""
    if _ZONE.fullmatch(header):
        return Heading("a time zone")
    folded = fold_header(header.replace("%", "pct"))
    for quantity, pattern in _PATTERNS.items() if len(folded) <= _LONGEST else ():
        if found := pattern.fullmatch(folded):
            ends = [end for end in ("min", "max") if found[f"pre{end}"] or found[f"post{end}"]]
            unit = _QUANTITIES[quantity][1].unit(found["unit"] or "")
            return Heading(" ".join([quantity, *ends]), unit)
    # Brackets hold a mere remark in "Date (local)", but after a quantity they hold its unit.
    bare = re.sub(r"(?<=\w) *[(\[].*", "", header, flags=re.DOTALL)
    if bare == header:
        return Heading(folded)
    key = heading(bare).key
    return Heading(f"{key} in a strange unit" if key in _QUANTITIES else key)
