"""A track's place against a profile, in a listener's words."""

from bisect import bisect

from undersong.guides.activity import shipped
from undersong.guides.activity.profile import Places, Profile, Trait

_LIVELINESS = "very calm", "calm", "easy-going", "lively", "full of energy"
_LIVELINESS_EDGES = -1.1, -0.4, 0.3, 1.1

# For a track far below the median, and far above it. Those with "with" end the sentence.
_MERITS = {
    Trait.DANCEABILITY: ("with little beat", "with a strong beat"),
    Trait.ACOUSTICNESS: ("electric", "acoustic"),
    Trait.INSTRUMENTALNESS: ("with vocals", "instrumental"),
    Trait.TEMPO: ("slow", "fast"),
}
# The outer quarters of music. Nearer the middle, our traits are too often on the wrong side.
_MARKED = 0.67

_FAULTS = {
    Trait.LIVELINESS: ("calmer", "livelier"),
    Trait.DANCEABILITY: ("lighter on the beat", "heavier on the beat"),
    Trait.ACOUSTICNESS: ("more electric", "more acoustic"),
    Trait.INSTRUMENTALNESS: ("more vocal", "more instrumental"),
    Trait.TEMPO: ("slower", "faster"),
}


def liveliness(place: Places) -> str:
    return _LIVELINESS[bisect(_LIVELINESS_EDGES, place[Trait.LIVELINESS])]


def description(place: Places, profile: Profile, *, even: bool = False) -> str:
    """How lively a track is, and what else is both marked in it and wanted.

    `even` says that it has no surge, and that this matters.
    """
    gains = profile.terms(place) - profile.terms(shipped.ordinary().T).mean(axis=0)
    wanted = [trait for trait in _MERITS if abs(place[trait]) > _MARKED and gains[trait] > 0]
    if place[Trait.DANCEABILITY] < 0 and Trait.TEMPO in wanted:
        wanted.remove(Trait.TEMPO)  # Without a clear beat, a tempo is often a guess.
    merits = [_MERITS[t][int(place[t] > 0)] for t in sorted(wanted, key=lambda t: -gains[t])]
    adjectives = [merit for merit in merits if not merit.startswith("with ")]
    clauses = (
        ["with no sudden loud passage"] if even else [m for m in merits if m not in adjectives]
    )
    return ", ".join([" and ".join([liveliness(place), *adjectives[:1]]), *clauses[:1]])


def shortcoming(place: Places, profile: Profile) -> str:
    """What costs the track most, as in "calm, but more vocal"."""
    ideal = profile.ideal()
    losses = profile.terms(ideal) - profile.terms(place)
    as_lively = profile.is_as_lively(place[Trait.LIVELINESS])
    worst = Trait(int(losses.argmax())) if as_lively else Trait.LIVELINESS
    fault = _FAULTS[worst][int(place[worst] > ideal[worst])]
    return fault if worst is Trait.LIVELINESS else f"{liveliness(place)}, but {fault}"
