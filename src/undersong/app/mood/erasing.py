"""Erasing all mood history in one step."""

from undersong.app import shelf
from undersong.app.library import Library
from undersong.store import erasures

# The tracks of a journey and their order give its moods away, so the whole listen goes.
_TELLS_A_MOOD = """coalesce(
    json_extract(payload, '$.situation.mood'),
    json_extract(payload, '$.felt'),
    json_extract(payload, '$.value.mood')
) IS NOT NULL"""


def erase(library: Library, profile: str) -> int:
    """Erase every listen, answer and setting that names a mood, and count them."""
    with library.database.write() as db:
        erased = erasures.erase(db, profile, _TELLS_A_MOOD)
    shelf.leave_no_trace(library.database)
    return erased
