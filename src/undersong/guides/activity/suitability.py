"""How well each track suits an activity, at any time in it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Catalog, Column, Mask
from undersong.domain.training import Training
from undersong.guides.activity import shipped
from undersong.guides.activity.hazards import hazard
from undersong.guides.activity.names import GROUPS
from undersong.guides.activity.profile import Profile, Trait
from undersong.guides.activity.shape import shape_of

EXCELLENT = 4.0
"""The log odds by which a profile puts the best twentieth of music above the median."""
# The other parts' weights, by judgement. An archetype spans 1.4, so a profile can outweigh it.
_ARCHETYPE, _DOUBT = 0.6, 0.1
_LIKING = 2.5
# Chosen on the genres of the quadrants' clips, standing in for activities of a listener's own.
_LIKENESS = 3.0
# What a hazard that is no matter of taste costs besides, which is more than the deepest calm gains.
_INTOLERABLE = 10.0
# An example ranks among the first ten, or the first tenth, and leads the rest by at most this.
_FOREMOST, _LEAD = 10, 0.5

# So many examples weigh as much as a shipped profile.
_PRIOR_EXAMPLES = 10
# A profile moves this far towards the library's average, so that among piano pieces alone dinner
# still differs from exercise, and a shelf of old recordings is not judged only as old.
_TOWARDS_LIBRARY = 1 / 3
# A typical track does better than this share of ordinary music, and has less of a hazard than this.
_TYPICAL, _TOLERABLE = 0.65, 0.5
# It is also about as lively as the ideal, unless it does better than this share.
_BEYOND_DOUBT = 0.9


class Prior:
    """What is known of each row before the listener has shown anything."""

    def __init__(self, activity: str, catalog: Catalog, training: Training | None) -> None:
        self.examples = _PRIOR_EXAMPLES if activity in GROUPS else 0
        """How many examples it is worth."""
        self.places = shipped.places(catalog)
        self.profile = shipped.profile(activity).standard(shipped.ordinary())
        playable = catalog.playable.astype(np.float32)
        average = self.places @ playable / max(playable.sum(), 1)
        self.local = self.profile.moved(_TOWARDS_LIBRARY * average)
        """The profile for this library."""
        chance = _chance_of_archetype(activity, catalog, training)
        self.odds: Column = shape_of(activity).PULL * self.places[Trait.LIVELINESS]
        """Beside the profile's: the pull of the shape, and those of the archetype."""
        self.odds += _ARCHETYPE * np.log((chance + _DOUBT) / (1 / 3 + _DOUBT))
        self.hazard = hazard(activity, catalog)


@dataclass(frozen=True, slots=True, eq=False)
class Suitability:
    """By the prior and the listener's examples, which a skip leaves as they are."""

    examples: Mask
    by_sound: Column
    """Log odds, which are about zero for the median of all music."""
    profile: Profile
    """The shipped one, drawn towards the listener's examples."""
    typical: Mask
    """Whether the track fits the profile as all music goes, and not only as this library does."""
    spoilt: Mask
    """By a hazard."""

    @classmethod
    def of(cls, prior: Prior, approved: Mask, catalog: Catalog) -> Self:
        places, ordinary = prior.places, shipped.ordinary()
        count = int(np.count_nonzero(approved))
        share = count / max(count + prior.examples, 1)
        profile, local = prior.profile, prior.local
        odds = (1 - share) * prior.odds
        hazards = (1 - share if prior.hazard.taste else 1) * prior.hazard.degree
        if count:
            shown = Profile.around(places[:, approved]).standard(ordinary)
            profile, local = profile.towards(shown, share), local.towards(shown, share)
            odds += share * _LIKENESS * _likeness(catalog.embedding, approved)
        odds += EXCELLENT * (local(places) - float(np.median(local(ordinary))) - hazards)
        spoilt = (hazards > _TOLERABLE) & ~approved
        if not prior.hazard.taste:
            odds[spoilt] -= _INTOLERABLE
        fit, (fair, sure) = (
            profile(places),
            np.quantile(profile(ordinary), (_TYPICAL, _BEYOND_DOUBT)),
        )
        typical = (fit >= sure) | ((fit >= fair) & profile.is_as_lively(places[Trait.LIVELINESS]))
        return cls(approved.copy(), odds, profile, typical | approved, spoilt)

    def odds(self, liking: Column, playable: Mask) -> Column:
        """With the listener's liking of each track for this activity."""
        odds, examples = self.by_sound + _LIKING * liking, self.examples
        if examples.any() and len(others := odds[playable & ~examples]):
            skipped_since = _LIKING * np.minimum(liking[examples], 0)
            odds[examples] = _among_the_best(odds[examples], others) + skipped_since
        return odds


def _among_the_best(examples: Column, others: Column) -> Column:
    """An example suits whatever it sounds like, but must not crowd out what it is an example of."""
    rank = min(len(others) // _FOREMOST + 1, _FOREMOST)
    return np.asarray(examples.clip(np.partition(others, -rank)[-rank], others.max() + _LEAD))


def _chance_of_archetype(activity: str, catalog: Catalog, training: Training | None) -> Column:
    """That each track is of the activity's archetype, by the listener's forests where they know."""
    column = list(Archetype).index
    chance = np.full(len(catalog), 1 / 3, np.float32)
    if activity in GROUPS:
        chance = np.nan_to_num(catalog.archetypes[:, column(GROUPS[activity])], nan=1 / 3)
    if training and activity in training.groups:
        rows = catalog.rows(training.tracks)
        chance[rows[rows >= 0]] = training.archetypes[rows >= 0, column(training.groups[activity])]
    return chance


def _likeness(embedding: Column, examples: Mask) -> Column:
    """How near each track sounds to the examples' centre, in the library's standard deviations."""
    centre = embedding[examples].mean(axis=0)
    squares = np.einsum("ij,ij->i", embedding, embedding) - embedding @ (2 * centre)
    distance = np.sqrt(np.maximum(squares + centre @ centre, 0))
    return np.asarray((distance.mean() - distance) / max(distance.std(), 1e-3))
