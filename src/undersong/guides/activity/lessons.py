"""What one listener has shown about one activity. Their other listens do not count here."""

from dataclasses import replace

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.words import Words
from undersong.taste.evidence import evidence
from undersong.taste.liking import Liking
from undersong.taste.reactions import Reaction, reactions
from undersong.taste.window import latest

_BEST_RATING, _WORST_RATING = 5, 1
# Months of one activity every day. Older listens have been replaced, and would only cost time.
_MOST_LISTENS = 20_000


class Lessons:
    """For each row of one catalog."""

    def __init__(self, activity: str, catalog: Catalog, *, learning: bool) -> None:
        """If it will go on `learning`, the slow part is built at once, and not by a press."""
        self._activity, self._catalog, self._learning = activity, catalog, learning
        self._liking: Liking | None = None
        self.approved: Mask = np.zeros(len(catalog), bool)
        """Given as an example or judged good, by the listener's last word on it."""
        self.rejected: Mask = np.zeros(len(catalog), bool)
        self.liking: Column = np.zeros(len(catalog), np.float32)
        """For this activity, by sound, genre, artist, album and track. Zero is the average."""

    def add(self, history: History) -> bool:
        """Take in listens that are newer than all so far, and say whether any told anything."""
        history = history[np.flatnonzero(history.activity == self._activity)]
        rows = self._catalog.rows(history.track)
        filed = history.outcome == Outcome.FILED.value
        verdict = (filed | (history.outcome == Outcome.JUDGED.value)) & (rows >= 0)
        suits = filed | history.suits
        last = np.flatnonzero(verdict)[latest(rows[verdict])]
        self.approved[rows[last]], self.rejected[rows[last]] = suits[last], ~suits[last]

        rated = _as_liking(history, verdict, suits)
        told = np.flatnonzero((evidence(rated).precision > 0) & (rows >= 0))[-_MOST_LISTENS:]
        if self._liking is None and (len(told) or self._learning):
            self._liking = Liking(self._catalog, rated[told])
        elif self._liking is not None and len(told):
            self._liking.add(rated[told])
        if self._liking is None or not len(told):
            return False
        self.liking = self._liking.mean - self._liking.mean.mean()
        return True


def _as_liking(history: History, verdict: Mask, suits: Mask) -> History:
    """The listens as they would read if this activity were all that there is.

    A verdict is then the highest or the lowest rating, and a skip counts in full, unless it may as
    well have been about work or a journey. An abridged play or a rating of liking says nothing.
    """
    excerpt = history.abridged & (reactions(history) == Reaction.LET_PLAY)
    outcomes = Words.joined([history.outcome, Words.of([Outcome.RATED.value])])
    return replace(
        history,
        activity=Words(history.in_focus.astype(np.int32), ("", "shared")),
        in_focus=np.zeros(len(history), bool),
        concentration=Words(np.zeros(len(history), np.int32), ("",)),
        chosen_by=Words(np.zeros(len(history), np.int32), ("",)),
        unattended=history.unattended | excerpt,
        outcome=outcomes[np.where(verdict, -1, np.arange(len(history)))],
        rating=np.where(verdict, np.where(suits, _BEST_RATING, _WORST_RATING), np.nan),
    )
