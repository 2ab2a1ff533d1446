"""What the listener has heard and pressed: showing it, taking it back, and hearing of it late."""

from dataclasses import dataclass

from undersong.app.library import Library
from undersong.domain.clock import local_time
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen, Outcome
from undersong.store import journal

# More than a day of listening, which is longer than a page waits with a press.
_LOOKED_BACK = 1000
_ENDINGS = {Outcome.SKIPPED, Outcome.FINISHED, Outcome.DISCARDED}


@dataclass(frozen=True, slots=True)
class Noted:
    id: str
    listen: Listen
    undone: bool


def page(library: Library, *, before: str | None = None, limit: int = 50) -> list[Noted]:
    """Newest first. `before` is the id of the last on the page before."""
    with library.database.read() as db:
        return [Noted(*x) for x in journal.page(db, library.profile, before=before, limit=limit)]


def of_entry(library: Library, entry: str | None) -> list[Noted]:
    """The listens of one recent playing, newest first."""
    return [x for x in page(library, limit=_LOOKED_BACK) if x.listen.entry == entry]


def undo(library: Library, event: str) -> None:
    """The guides forget that listen, as if it had never been."""
    with library.database.write() as db:
        if not journal.undo(db, library.profile, event, local_time()):
            raise UndersongError("That press is not in your history, or is undone already.")


def add_late(library: Library, listen: Listen) -> None:
    """Journal what a player could not tell its session in time, unless it is there already."""
    same = _ENDINGS if listen.outcome in _ENDINGS else {listen.outcome}
    earlier = (x.listen for x in of_entry(library, listen.entry))
    if any(x.outcome in same and x.suits == listen.suits for x in earlier):
        return
    if listen.outcome in _ENDINGS:
        reopen(library, listen.entry)
    with library.database.write() as db:
        journal.add_listens(db, library.profile, [listen], source=journal.SESSION)


def reopen(library: Library, entry: str | None) -> None:
    """A server that stopped wrote this playing off, but it went on, and must count only once."""
    for noted in of_entry(library, entry):
        if noted.listen.outcome is Outcome.INTERRUPTED and not noted.undone:
            undo(library, noted.id)
