"""Loading the catalog."""

from dataclasses import fields
from pathlib import Path
from sqlite3 import Connection
from weakref import WeakValueDictionary

from undersong.domain.catalog import Catalog
from undersong.names import songs
from undersong.store import roots, stamps
from undersong.store.catalog.building import build
from undersong.store.catalog.copies import every_copy
from undersong.store.roots import condition
from undersong.store.snapshots import CATALOG, WORTH_KEEPING, Snapshots
from undersong.taste import sound

Folders = tuple[Path, ...]
"""Some folders of the library, or none for all of it."""
Stamped = tuple[int, Catalog]
"""After the stamp of the library that it shows."""

_VERSION = 2
"""Raise it when the catalog of an unchanged library would come out differently."""
_FIELDS = [field.name for field in fields(Catalog) if field.init]

# Sessions, lists and reports share one, since it takes a hundred megabytes in a large library.
_in_use: WeakValueDictionary[tuple[Snapshots, str], Catalog] = WeakValueDictionary()


def load(db: Connection, traits_version: int, within: Folders, snapshots: Snapshots) -> Stamped:
    """Every recording that has traits of this version. Those in the folders are playable."""
    name, wanted, recipe = _described(db, traits_version, within)
    stamp = stamps.read(db).library
    key = f"{stamp} {recipe}"
    if (catalog := _kept(snapshots, name, key)) is None:
        catalog = _in_use[snapshots, key] = build(every_copy(db, traits_version, wanted))
        if len(catalog) >= WORTH_KEEPING:
            sound.features(catalog)
            snapshots.save(name, key, {x: getattr(catalog, x) for x in _FIELDS} | catalog.derived)
    return stamp, catalog


def latest(
    db: Connection, traits_version: int, within: Folders, snapshots: Snapshots
) -> Stamped | None:
    """The last that `load` saved, however the library has changed since."""
    name, _, recipe = _described(db, traits_version, within)
    stamp, _, made_by = (key := snapshots.key(name) or "").partition(" ")
    catalog = _kept(snapshots, name, key) if made_by == recipe else None
    return None if catalog is None else (int(stamp), catalog)


def _described(db: Connection, traits_version: int, within: Folders) -> tuple[str, str, str]:
    """Its snapshot's name, the SQL for its playable files, and all else that it depends on."""
    branches = roots.branches(db, within)
    wanted = condition(branch for branch in branches if branch.root.reachable)
    name = CATALOG if branches == roots.branches(db) else "catalog of some folders"
    versions = _VERSION, traits_version, songs.VERSION, sound.RECIPE
    return name, wanted, f"{versions} {wanted} {_FIELDS}"


def _kept(snapshots: Snapshots, name: str, key: str) -> Catalog | None:
    catalog = _in_use.get((snapshots, key))
    if catalog is None and (saved := snapshots.load(name, key)):
        catalog = Catalog(**{x: saved.pop(x) for x in _FIELDS})
        catalog.derived.update(saved)
        _in_use[snapshots, key] = catalog
    return catalog
