"""What the listener has heard and pressed, and taking back a press."""

from dataclasses import dataclass

from undersong.app.library import Library
from undersong.app.session import local_time
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen
from undersong.store import journal


@dataclass(frozen=True, slots=True)
class Noted:
    id: str
    listen: Listen
    undone: bool


def page(library: Library, *, before: str | None = None, limit: int = 50) -> list[Noted]:
    """Newest first. `before` is the id of the last on the page before."""
    with library.database.read() as db:
        return [Noted(*x) for x in journal.page(db, library.profile, before=before, limit=limit)]


def undo(library: Library, event: str) -> None:
    """The guides forget that listen, as if it had never been."""
    with library.database.write() as db:
        if not journal.undo(db, library.profile, event, local_time()):
            raise UndersongError("That press is not in your history, or is undone already.")
