"""The one language that all guides speak."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from undersong.domain.catalog import Catalog, Column
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Listen

SCORE_LIMIT = 4.0
"""No score lies further from zero, so that no guide can drown the others."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Work:
    """The present stretch of work, in seconds of music heard, which no clock change can upset."""

    worked_s: float = 0.0
    """Since the last break."""
    low_s: float = 0.0
    """For how long concentration has stayed low."""
    offered_at_s: float | None = None
    """`worked_s` when a break was last offered."""
    timer_s: float | None = None
    """After how much work the listener wants a break to be offered."""
    break_s: float | None = None
    """How long the present break has lasted, or None at work."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    """The circumstances in which a track is chosen."""

    at: datetime
    recent: tuple[str, ...] = ()
    """The tracks that come before it in this session or list, oldest first."""
    skipped: frozenset[str] = frozenset()
    """Those of `recent` that the listener skipped."""
    concentration: Concentration | None = None
    work: Work = Work()


@dataclass(frozen=True, slots=True)
class EndEarly:
    """Move on to the next track at this point of the track."""

    at_s: float


@dataclass(frozen=True, slots=True)
class PlayWhole:
    """There is no need to end tracks early for now. The listener may still want that."""


@dataclass(frozen=True, slots=True)
class AskRating:
    """When the track ends, ask how much the listener liked it and how well they concentrated."""


@dataclass(frozen=True, slots=True)
class OfferBreak:
    reason: str


Request = EndEarly | PlayWhole | AskRating | OfferBreak


class Guide(Protocol):
    """Says how well each track suits one part of a situation. Does no I/O."""

    def fit(self, history: History, catalog: Catalog) -> None:
        """Forget everything, and learn from this history."""

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        """Learn from the newest listen, with the same result as fitting again."""

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        """For every row, the log of how much likelier it is to suit than an average track.

        Within `SCORE_LIMIT` of zero, and zero means no opinion.
        """

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        """One short sentence on why the track has its score."""

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        """What the guide asks of the session while this track plays."""
