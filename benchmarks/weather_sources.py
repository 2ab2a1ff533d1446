"""The time to read a long table, and to get the weather from the cache or to give up on it.

python -m benchmarks.weather_sources
"""

import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import numpy as np

from tests.open_meteo import HANG, serving
from undersong.app.weather import places, supply
from undersong.connect.tables import parse_table
from undersong.domain.place import Place, Stay
from undersong.domain.weather import Variable, Weather, day_of
from undersong.store import imports
from undersong.store.database import Database
from undersong.store.weather import cache, tables

ROWS, DAYS = 500_000, 7_305


def timed(name: str, call: Callable[[], object], repeats: int = 1) -> None:
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - began)
    print(f"{name:48} {1000 * median(seconds):8.1f} ms")


def scrobbles() -> bytes:
    def row(number: int) -> str:
        when = time.strftime("%d %b %Y, %H:%M", time.gmtime(1_300_000_000 + 901 * number))
        return f'"{when}","Artíst {number % 5_000}","Album {number % 9_000}","Song {number}"\n'

    return ("utc_time,artist,album,track\n" + "".join(map(row, range(ROWS)))).encode()


def main() -> None:
    content, now = scrobbles(), datetime.now(UTC).astimezone()
    timed(
        f"{ROWS:,} rows with their dates",
        lambda: parse_table(content, "").find({"at": ["utc time"]}).times("at"),
    )
    grid = np.random.default_rng(0).uniform(0, 30, (DAYS, len(Variable))).round(1)
    weather, place = Weather.of(day_of(now) - 1 - np.arange(DAYS), grid), Place.near(38.7, -9.1)
    with tempfile.TemporaryDirectory() as folder, serving() as server:
        database = Database(Path(folder, "library.db"))
        places.add(database, "fetched", Stay(place), now)
        with database.write() as db:
            cache.add_days(db, place, weather, settled=True)
            event = tables.event_of(db, "imported", weather, now)
        imports.add(database, "imported", [event], file="", kind="weather", at=now)
        for profile in "fetched", "imported":
            timed(f"twenty years, {profile}", lambda p=profile: supply.known(database, p), 9)

        def refresh() -> None:
            supply.refresh(database, "fetched", now, past=False)

        server.answers = [HANG]
        timed("giving up on a server that hangs", refresh)
        timed("just after that", refresh, 9)
        database.close()


if __name__ == "__main__":
    main()
