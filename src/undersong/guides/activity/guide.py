"""Music for one activity: its profile, what the listener has shown, and its shape over time."""

from dataclasses import replace

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.guide import SCORE_LIMIT, Aim, Moment, Request, Tell
from undersong.domain.history import History
from undersong.domain.listen import Listen, Outcome
from undersong.domain.training import Training
from undersong.guides.activity import reasons
from undersong.guides.activity.hazards import EVEN_LU
from undersong.guides.activity.lessons import Lessons
from undersong.guides.activity.profile import Trait
from undersong.guides.activity.shape import Limit, Stage, WindDown, shape_of
from undersong.guides.activity.suitability import Prior, Suitability
from undersong.taste.reactions import ended_as

# The mix lets the latest tracks rest: about so many, where enough others suit.
_RESTING = 40
# A session with no end is short of music with fewer tracks than this.
_ENOUGH = 10
# A liking that is worth a mention, on a scale on which a library's tracks are standard normal.
_SHOWN = 0.5
# A track that is this much livelier than a ramp wants is not passed off as part of it.
_LEEWAY = 0.3
# This much of the lowest score is spread evenly over the log odds, down to the worst that occur.
_TAIL, _HOPELESS = 1.0, 30.0

_OPENINGS = {Stage.WARM_UP: "to warm up", Stage.COOL_DOWN: "to cool down"}


class ActivityGuide:
    """For one of the fourteen by its proper name, or for any other from its examples alone."""

    def __init__(
        self,
        activity: str,
        training: Training | None,
        *,
        learning: bool = True,
        timed: bool = False,
    ) -> None:
        """A `timed` course is given in minutes, so that its number of tracks is only a guess."""
        self._activity, self._training = activity, training
        self._learning, self._timed = learning, timed
        self._scored: tuple[tuple[Limit, tuple[str, ...]], Column] | None = None
        self.aim = Aim(activity)

    def fit(self, history: History, catalog: Catalog) -> None:
        self._prior = Prior(self._activity, catalog, self._training)
        self._lessons = Lessons(self._activity, catalog, learning=self._learning)
        self._lessons.add(history)
        self._latest = _heard(history, catalog)[-_RESTING:]
        self._suitability = Suitability.of(self._prior, self._lessons.approved, catalog)
        self._weigh(catalog)

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        news = History.of([listen])
        self._latest = np.append(self._latest, _heard(news, catalog))[-_RESTING:]
        if self._lessons.add(news):
            self._weigh(catalog)

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        limit = self._limit(catalog, moment)
        # Beside the calmest tracks, once they are used, all that is left would look equally poor.
        used = moment.recent if isinstance(self._shape, WindDown) else ()
        if self._scored is None or self._scored[0] != (limit, used):
            odds, left = self._shape.odds(limit), catalog.playable.copy()
            left[catalog.known_rows(used)] = False
            score = _bounded(odds - _log_mean_exp(odds[left if left.any() else catalog.playable]))
            score[self._lessons.rejected] = -SCORE_LIMIT
            self._scored = (limit, used), score
        return self._scored[1]

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        reason = self._reason(catalog.row_of[track], catalog, moment)
        return f"{reason[0].upper()}{reason[1:]}."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        name, course, count = self._activity, moment.course, self._typical
        if course.done:
            return []
        if self._is_blank():
            return [Tell(f"No example of {name} is here; `undersong activity add` takes some.")]
        if count >= min(course.left or _ENOUGH, int(catalog.playable.sum())):
            return []
        if not count:
            return [Tell(f"Nothing here is typical of {name}, so these are the nearest.")]
        few = "1 track here is" if count == 1 else f"{count} tracks here are"
        return [Tell(f"Only {few} typical of {name}, so the rest are the nearest.")]

    def _weigh(self, catalog: Catalog) -> None:
        found, approved = self._suitability, self._lessons.approved
        if not np.array_equal(found.examples, approved):
            found = Suitability.of(self._prior, approved, catalog)
        odds = found.odds(self._lessons.liking, catalog.playable)
        usable = catalog.playable & ~self._lessons.rejected
        liveliness = self._prior.places[Trait.LIVELINESS]
        self._shape = shape_of(self._activity)(liveliness, odds, usable)
        self._typical = int(np.count_nonzero(usable & found.typical & ~found.spoilt))
        self._suitability, self._scored = found, None

    def _limit(self, catalog: Catalog, moment: Moment) -> Limit:
        course = moment.course
        resting = self._latest[::-1][: max(self._typical - course.done - (course.left or 0), 0)]
        spent = np.append(resting, catalog.rows(moment.recent))
        if self._timed and course.left_s is not None:
            left = self._shape.tracks_in(course.left_s, catalog.duration_s, spent)
            course = replace(course, left=left)
        return self._shape.limit(course, spent)

    def _is_blank(self) -> bool:
        return not (self._prior.examples or self._lessons.approved.any())

    def _reason(self, row: int, catalog: Catalog, moment: Moment) -> str:
        name, lessons, found = self._activity, self._lessons, self._suitability
        if lessons.approved[row]:
            return f"one that you chose for {name}"
        if lessons.rejected[row]:
            return f"you said that it is not for {name}"
        if self._is_blank():
            return f"chosen freely, since {name} has no example here"
        if np.isnan(catalog.arousal[row]):
            return f"too little is known of its sound to say whether it suits {name}"

        place = self._prior.places[:, row]
        even = name == "sleeping" and catalog.surge_lu[row] < EVEN_LU
        sound = reasons.description(place, found.profile, even=even)
        limit = self._limit(catalog, moment)
        if limit.stage in _OPENINGS and place[Trait.LIVELINESS] < limit.level + _LEEWAY:
            return f"{_OPENINGS[limit.stage]}: {sound}"
        if lessons.liking[row] < -_SHOWN:
            return f"{sound}, but like others that you passed over for {name}"
        if found.spoilt[row] and found.typical[row]:
            return f"{reasons.liveliness(place)}, but {self._prior.hazard.clause}"
        if lessons.liking[row] > _SHOWN:
            return f"{sound}, like others that you chose for {name}"
        if not found.typical[row]:
            return f"{reasons.shortcoming(place, found.profile)} than is usual for {name}"
        return f"{sound}, as suits {name}" if sound == reasons.liveliness(place) else sound


def _heard(history: History, catalog: Catalog) -> Rows:
    here = ended_as(history, Outcome.FINISHED, Outcome.SKIPPED, Outcome.LISTED) & ~history.imported
    return catalog.rows(history.track)[here]


def _log_mean_exp(odds: Column) -> float:
    if not len(odds):
        return 0.0
    return float(odds.max() + np.log(np.exp(odds - odds.max()).mean()))


def _bounded(ratio: Column) -> Column:
    """Within the limit. Poor fits never level off, so a mix can tell a ballad from a dance."""
    limit = SCORE_LIMIT - np.float32(_TAIL) * (ratio < 0)
    tail = _TAIL * (ratio / _HOPELESS).clip(-1, 0)
    return np.asarray(ratio / np.sqrt(1 + np.square(ratio / limit)) + tail)
