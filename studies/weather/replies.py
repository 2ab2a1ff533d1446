"""The reader of Open-Meteo's replies, against recorded ones.

    python -m studies.weather.replies DIR

DIR holds replies as JSON files. Each day or moment that the reader gives is compared with plain
arithmetic on the recording, which shares none of its code.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from undersong.connect.open_meteo import replies
from undersong.domain.weather import Variable, date_of

CONVERSIONS = {
    "°F": lambda value: (value - 32) / 1.8,
    "inch": lambda value: value * 25.4,
    "mp/h": lambda value: value * 1609.344 / 1000,
    "m/s": lambda value: value * 3600 / 1000,
    "ft": lambda value: value * 12 * 2.54 / 100_000,
}
MEANINGS = {
    "temperature_2m": (Variable.TEMP_C, fmean),
    "temperature_2m_min": (Variable.TEMP_MIN_C, min),
    "temperature_2m_max": (Variable.TEMP_MAX_C, max),
    "relative_humidity_2m": (Variable.HUMIDITY_PCT, fmean),
    "dew_point_2m": (Variable.DEW_POINT_C, fmean),
    "pressure_msl": (Variable.PRESSURE_HPA, fmean),
    "wind_speed_10m": (Variable.WIND_KMH, fmean),
    "visibility": (Variable.VISIBILITY_KM, fmean),
    "cloud_cover": (Variable.CLOUD_PCT, fmean),
    "precipitation": (Variable.PRECIP_MM, sum),
    "precipitation_sum": (Variable.PRECIP_MM, sum),
}
FEWEST_HOURS = 12


def expected(reply: dict) -> Iterator[tuple[str, Variable, float]]:
    """By date, or for the current weather by "now"."""
    for section in {"current", "hourly", "daily"} & reply.keys():
        for name in MEANINGS.keys() & reply[section].keys():
            variable, summed_up = MEANINGS[name]
            convert = CONVERSIONS.get(reply[f"{section}_units"][name], float)
            if section == "current":
                yield "now", variable, convert(reply[section][name])
                continue
            by_date = defaultdict(list)
            for time, value in zip(reply[section]["time"], reply[section][name], strict=True):
                by_date[time[:10]].append(convert(value))
            for date, values in by_date.items():
                if section == "daily" or len(values) >= FEWEST_HOURS:
                    yield date, variable, summed_up(values)


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the reader against recorded replies.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    for path in sorted(parser.parse_args().folder.glob("*.json")):
        reply = json.loads(path.read_bytes())
        weather = replies.days(reply)
        read = {("now", variable): value for variable, value in replies.current(reply).items()}
        for variable, column in weather.values.items():
            for day, value in zip(weather.days, column, strict=True):
                read[date_of(day).isoformat(), variable] = value
        errors = [abs(read[date, variable] - value) for date, variable, value in expected(reply)]
        names = [candidate.place.name for candidate in replies.candidates(reply)]
        compared = f"{len(errors)} values, worst error {max(errors):.1e}" if errors else ""
        print(f"{path.name:28} {compared or '; '.join(names) or 'no weather and no place'}")


if __name__ == "__main__":
    main()
