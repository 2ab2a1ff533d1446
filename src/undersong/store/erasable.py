"""Which events an erasure takes, as conditions for `erasures.erase`."""

from datetime import date
from sqlite3 import Connection

from undersong.domain.erasure import Erasure, Kind
from undersong.domain.listen import Outcome
from undersong.store.journal import PLAYLIST, SESSION
from undersong.store.verdicts import SCROBBLE

Condition = tuple[str, tuple[str, ...]]
"""SQL, and the values of its parameters."""

_OWN = f"source IN ('{SESSION}', '{PLAYLIST}')"
_EVENTS: dict[Kind, str] = {
    "listens": f"kind = '{SCROBBLE}' OR kind = 'listen' AND {_OWN}",
    # Without its record, a listen that we told a server of would come back as the server's.
    "imports": f"NOT {_OWN} AND kind != '{SCROBBLE}'",
    # The tracks of a journey and their order give its moods away, so the whole listen goes.
    "moods": """coalesce(
        json_extract(payload, '$.situation.mood'),
        json_extract(payload, '$.felt'),
        json_extract(payload, '$.value.mood')
    ) IS NOT NULL""",
    "places": "kind = 'place'",
    "rules": "kind IN ('rule', 'preference')",
    "situations": "kind = 'situation'",
    "settings": "kind = 'setting'",
    "everything": "1",
}
# By the listener's clock at the time, or where that is not known, by this machine's.
_HEARD_BETWEEN = f"""(kind IN ('play', '{SCROBBLE}') OR kind = 'listen' AND {_OWN}) AND coalesce(
    date(at + offset_s, 'unixepoch'), date(at, 'unixepoch', 'localtime')) BETWEEN ? AND ?"""
_FILED_UNDER = """kind = 'listen' AND json_extract(payload, '$.outcome') = ?
    AND json_extract(payload, '$.situation.activity') = ?"""


def condition(erasure: Erasure) -> Condition:
    erasure.check()
    kinds = " OR ".join(f"({_EVENTS[kind]})" for kind in erasure.kinds) or "1"
    if erasure.dated:
        return f"({kinds}) AND {_HEARD_BETWEEN}", days(erasure)
    return kinds, ()


def days(erasure: Erasure) -> tuple[str, str]:
    return str(erasure.first or date.min), str(erasure.last or date.max)


def examples_of(activity: str) -> Condition:
    return _FILED_UNDER, (Outcome.FILED.value, activity)


def count(db: Connection, profile: str, erasure: Erasure) -> int:
    where, values = condition(erasure)
    query = f"SELECT count(*) FROM events WHERE profile = ? AND ({where})"
    return int(db.execute(query, [profile, *values]).fetchone()[0])
