"""The mood report's words and tables, which the terminal and the profile page share."""

from undersong.app.mood.findings import (
    JOURNEYS,
    LEAST_ANSWERS,
    LEAST_PLAYS,
    Favourite,
    Findings,
    find,
)
from undersong.app.report import Part, Table, Told
from undersong.domain.mood import EMOTIONS, name_of
from undersong.guides.mood.plane import CENTRES, SIDE, cell_of
from undersong.guides.mood.tables import Place, Recap
from undersong.guides.mood.trips import REMEMBERED

__all__ = ["WINDOW", "WORDS", "Findings", "find", "parts"]

WINDOW = (
    f"From your last {JOURNEYS} journeys, your answers on the last {REMEMBERED}, and all your "
    "plays. `undersong mood erase` erases the journeys and answers."
)

WORDS = {
    "valence": ("dark", "bright"),
    "energy": ("gentle", "energetic"),
    "danceability": ("free-flowing", "danceable"),
    "acousticness": ("electric", "acoustic"),
    "instrumentalness": ("sung", "instrumental"),
    "loudness_lufs": ("soft", "loud"),
    "speechiness": ("tuneful", "spoken"),
    "bpm": ("slow", "fast"),
}
"""For little and much of each feature."""

# An effect is named once it is this many standard errors from nothing, and a cell's feature once
# it is this many standard deviations from average.
_CLEAR, _MARKED = 2.0, 0.5


def parts(found: Findings) -> list[Part]:
    return [
        Part("journeys", "Your journeys", *_journeys(found.journeys)),
        Part("archive", "Where music has taken you", *_archive(found.archive)),
        Part("effects", "What moves you", *_effects(found)),
        Part("artists", "Favourite artists", *_favourites(found.artists, "Artist")),
        Part("genres", "Favourite genres", *_favourites(found.genres, "Genre")),
    ]


def _journeys(journeys: list[Recap]) -> Told:
    if not journeys:
        return "Needs a journey; start one with `undersong play --mood anxious:calm`.", []
    answered = [journey for journey in journeys if journey.felt]
    text = "You have not said how you felt on any, so how close they came is unknown."
    if answered:
        text = (
            f"You reached the target on {sum(x.arrived for x in answered)} of the {len(answered)} "
            "with answers. Distance runs from 0, there, to about 2, across the wheel."
        )
    rows = [
        [
            x.began,
            f"{name_of(x.start)} to {name_of(x.target)}{'*' if x.training else ''}",
            str(x.tracks),
            f"{x.start.distance(x.target):.2f}",
            "-" if x.closest is None else f"{x.closest:.2f}",
            "-" if x.closest_after is None else f"track {x.closest_after}",
        ]
        for x in journeys
    ]
    caption = "Newest first" + ", with * for training" * any(x.training for x in journeys)
    return text, [
        Table(caption, [["Began", "Journey", "Tracks", "Start", "Closest", "After"], *rows])
    ]


def _archive(archive: list[Place]) -> Told:
    if not archive:
        return "Needs an answer on how you feel after a track.", []
    answers = {cell_of(place.centre): str(place.answers) for place in archive}
    middles = [f"{middle:+z.1f}" for middle in CENTRES[:SIDE, 1]]
    grid = [
        [middles[up], *(answers.get(across * SIDE + up, "-") for across in range(SIDE))]
        for up in reversed(range(SIDE))
    ]
    visited = sorted((place for place in archive if place.answers), key=lambda x: -x.answers)
    ways = [
        [
            _cell(x),
            str(x.answers),
            str(len(x.trajectory) or "-"),
            _music(x),
        ]
        for x in visited
    ]
    return f"You have been in {len(archive)} of the map's {len(CENTRES)} cells.", [
        Table("Answers in each cell, with valence across", [["Arousal", *middles], *grid]),
        Table(
            "What led there, and the steps on the best way",
            [["Cell", "Answers", "Steps", "Music"], *ways],
        ),
    ]


def _cell(place: Place) -> str:
    names = (name for name, x in EMOTIONS.items() if cell_of(x) == cell_of(place.centre))
    return " ".join([f"{place.centre.valence:+z.1f},{place.centre.arousal:+z.1f}", *names])


def _music(place: Place) -> str:
    marked = sorted(place.music.items(), key=lambda item: -abs(item[1]))[:3]
    return ", ".join(WORDS[name][x > 0] for name, x in marked if abs(x) > _MARKED) or "mixed"


def _effects(found: Findings) -> Told:
    if not found.effects:
        return f"Needs {LEAST_ANSWERS} answers after tracks; you have given {found.answers}.", []
    clear = [
        f"{WORDS[x.feature][1].capitalize()} music leaves you {feelings[size > 0]}."
        for x in found.effects
        for size, error, feelings in (
            (x.valence, x.valence_error, ("darker", "brighter")),
            (x.arousal, x.arousal_error, ("quieter", "livelier")),
        )
        if abs(size) > _CLEAR * error
    ]
    text = " ".join(clear) or "No effect stands clear of chance yet."
    text += f" This joins your {found.answers:,} answers to what holds for most people."
    rows = [
        [
            WORDS[x.feature][1].capitalize(),
            f"{x.valence:+z.2f} ± {x.valence_error:.2f}",
            f"{x.arousal:+z.2f} ± {x.arousal_error:.2f}",
        ]
        for x in found.effects
    ]
    caption = "One track's effect, for a standard deviation more of each"
    told = [Table(caption, [["Music", "Valence", "Arousal"], *rows])]
    if movers := [[label, way] for way, labels in found.movers.items() for label in labels]:
        told.append(Table("Best guesses in your library", [["Track", "Leaves you"], *movers]))
    return text, told


def _favourites(favourites: list[Favourite], kind: str) -> Told:
    if not favourites:
        return f"Needs {LEAST_PLAYS} plays of tracks with the same {kind.lower()} tag.", []
    rows = [[favourite.name, f"{favourite.plays:,}"] for favourite in favourites]
    table = Table("In any situation, and less skips", [[kind, "Plays"], *rows])
    return f"You play {favourites[0].name} most.", [table]
