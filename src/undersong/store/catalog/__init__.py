"""Loading the catalog."""

from collections.abc import Iterable
from dataclasses import fields
from sqlite3 import Connection
from weakref import WeakValueDictionary

from undersong.domain.catalog import Catalog
from undersong.names import songs
from undersong.store import roots, stamps
from undersong.store.catalog.building import build
from undersong.store.catalog.copies import every_copy
from undersong.store.roots import Branch, condition
from undersong.store.snapshots import WORTH_KEEPING, Snapshots
from undersong.taste import sound

_VERSION = 2
"""Raise it when the catalog of an unchanged library would come out differently."""
_FIELDS = [field.name for field in fields(Catalog) if field.init]

# Sessions, lists and reports share one, since it takes a hundred megabytes in a large library.
_in_use: WeakValueDictionary[tuple[Snapshots, str], Catalog] = WeakValueDictionary()


def load(
    db: Connection, traits_version: int, among: Iterable[Branch], snapshots: Snapshots | None = None
) -> Catalog:
    """Every recording that has traits of this version. Those in the branches are playable."""
    name, wanted, recipe = _described(db, traits_version, among)
    if snapshots is None:
        return build(every_copy(db, traits_version, wanted))
    key = f"{stamps.read(db).library} {recipe}"
    if (catalog := _kept(snapshots, name, key)) is None:
        catalog = _in_use[snapshots, key] = build(every_copy(db, traits_version, wanted))
        if len(catalog) >= WORTH_KEEPING:
            sound.features(catalog)
            snapshots.save(name, key, {x: getattr(catalog, x) for x in _FIELDS} | catalog.derived)
    return catalog


def latest(
    db: Connection, traits_version: int, among: Iterable[Branch], snapshots: Snapshots
) -> tuple[int, Catalog] | None:
    """The last that `load` saved, however the library has changed, after its stamp at the time."""
    name, _, recipe = _described(db, traits_version, among)
    stamp, _, made_by = (key := snapshots.key(name) or "").partition(" ")
    catalog = _kept(snapshots, name, key) if made_by == recipe else None
    return None if catalog is None else (int(stamp), catalog)


def _described(
    db: Connection, traits_version: int, among: Iterable[Branch]
) -> tuple[str, str, str]:
    """Its snapshot's name, the SQL for its playable files, and all else that it depends on."""
    branches = list(among)
    wanted = condition(branch for branch in branches if branch.root.reachable)
    name = "catalog" if branches == roots.branches(db) else "catalog of some folders"
    versions = _VERSION, traits_version, songs.VERSION, sound.RECIPE
    return name, wanted, f"{versions} {wanted} {_FIELDS}"


def _kept(snapshots: Snapshots, name: str, key: str) -> Catalog | None:
    catalog = _in_use.get((snapshots, key))
    if catalog is None and (saved := snapshots.load(name, key)):
        catalog = Catalog(**{x: saved.pop(x) for x in _FIELDS})
        catalog.derived.update(saved)
        _in_use[snapshots, key] = catalog
    return catalog
