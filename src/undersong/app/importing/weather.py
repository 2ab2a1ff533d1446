"""Importing a table of the weather."""

from datetime import datetime

import numpy as np

from undersong.app.importing.result import BadRow, Imported, Kind
from undersong.connect import weather_tables
from undersong.connect.tables import Table
from undersong.domain.weather import date_of
from undersong.store import imports
from undersong.store.database import Database
from undersong.store.weather import tables


def import_weather(
    database: Database,
    profile: str,
    table: Table,
    at: datetime,
    *,
    date_order: str | None = None,
    units: str | None = None,
) -> Imported:
    """Its days count before those of earlier tables and of Open-Meteo. Bad rows are left out."""
    faults: dict[int, str] = {}
    reading = weather_tables.read(table, date_order=date_order, units=units, faults=faults)
    days = reading.weather.days
    with database.read() as db:
        new = len(np.setdiff1d(days, tables.imported(db, profile).days))
        event = tables.event_of(db, profile, reading.weather, at)
    batch = imports.add(database, profile, [event], file=table.name, kind=Kind.WEATHER, at=at)

    notes = [f"Its days run from {date_of(days[0])} to {date_of(days[-1])}."]
    if reading.inferred:
        taken = ", ".join(f"{header} in {unit.symbol}" for header, unit in reading.inferred.items())
        notes.append(f"Columns that state no unit were read as: {taken}.")
    return Imported(
        file=table.name,
        kind=Kind.WEATHER,
        batch=batch.id,
        matched=len(days),
        new=new,
        bad_rows=tuple(BadRow(line, clause) for line, clause in sorted(faults.items())),
        notes=tuple(notes),
    )
