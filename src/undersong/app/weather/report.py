"""The weather report's words and tables, which the terminal and the page share."""

from calendar import month_abbr
from collections.abc import Sequence
from itertools import zip_longest

from undersong.app.report import Part, Table, Told
from undersong.app.weather.findings import AWAITED, Findings, Tie, find
from undersong.guides.weather import verdict
from undersong.guides.weather.prior import PRIORS

__all__ = ["WINDOW", "Findings", "find", "parts"]

WINDOW = (
    "From your last four years of plays up to yesterday, without those that the weather guide "
    "chose."
)

SHOWN = 20
"""As in the paper's figure 6."""
MODELS = {"popularity": "Popularity", "lr3": "LR3", "als": "ALS", "default": "Ours"}

# Two of these fit across a terminal.
_LONGEST_NAME = 38
_DAYS = {kind: prior.day for kind, prior in PRIORS.items()} | {"soaking": "soaking"}
_COLUMNS = {
    "temperature": ("°C", "{:z.0f}"),
    "humidity": ("Humidity", "{:z.0f}%"),
    "wind": ("km/h", "{:z.0f}"),
    "rain": ("Rain", "{:z.0%}"),
    "snow": ("Snow", "{:z.0%}"),
}


def parts(found: Findings) -> list[Part]:
    suggested = Part("suggested", AWAITED["suggested"], *_suggested(found))
    question = "answer", "Does the weather change what I play?"
    if found.days < verdict.FEWEST_DAYS:
        needs = (
            f"Needs {verdict.FEWEST_DAYS} days with both plays and weather; you have {found.days}. "
            "`undersong import` brings a history or a weather table, and `undersong weather place "
            "NAME` fetches the weather."
        )
        return [Part(*question, needs), suggested]
    if found.answer is None:
        waiting = f"The answer, your rain songs and the backtests follow. {found.credit or ''}"
        return [Part(*question, waiting.strip(), [_days(found)]), suggested]
    return [
        Part(*question, *_answer(found)),
        Part("rain", "Your rain songs", *_event_songs(found, "rain", found.rain)),
        Part("snow", "Your snow songs", *_event_songs(found, "snow", found.snow)),
        *(
            Part(name, title, _MEANING, [_ties(noun, ties)])
            for name, title, noun, ties in (
                ("songs", "Other songs that follow the weather", "Song", found.songs),
                ("artists", "Artists that follow the weather", "Artist", found.artists),
                ("genres", "Genres that follow the weather", "Genre", found.genres),
            )
            if ties
        ),
        suggested,
        Part("clusters", "Your kinds of day", *_clusters(found)),
        Part("factors", "Latent factors", *_factors(found)),
        Part("months", "Hits by month", *_months(found)),
        Part("alphas", "Hits by alpha", *_alphas(found)),
    ]


_MEANING = (
    "Times is how much likelier it is on such a day than on the others of the same four weeks, "
    "with a 95% interval. The index is the paper's, which compares all days."
)


def _answer(found: Findings) -> Told:
    ties = found.rain + found.snow + found.songs + found.artists + found.genres
    luck = f"by luck in {found.p:.1%} of histories like yours"
    if not found.answer:
        text = (
            f"Not that {found.days:,} days can show. Once seasons and passing favourites are "
            f"allowed for, signs as strong as yours come {luck}, and a yes needs "
            f"{verdict.LEVEL:.0%} or fewer."
        )
    else:
        text = f"Yes. Over {found.days:,} days, signs as strong as yours come {luck}."
        text += "" if ties else " The effect is spread thinly, and no one song shows it."
    return f"{text} {found.credit}" if found.credit else text, [_days(found)]


def _days(found: Findings) -> Table:
    rows = [[_DAYS[event].capitalize(), f"{days:,}"] for event, days in found.event_days.items()]
    return Table("Your days of listening", [["Weather", "Days"], *rows])


def _event_songs(found: Findings, event: str, ties: Sequence[Tie]) -> Told:
    if ties:
        return f"{len(ties):,} played more on {_DAYS[event]} days. {_MEANING}", [
            _ties("Song", ties)
        ]
    if days := found.event_days.get(event):
        text = f"No song played more on {_DAYS[event]} days than luck explains"
        return f"{text}; you listened on {days:,} of them.", []
    return f"Needs {_DAYS[event]} days, and none of yours is known to have been one.", []


def _ties(noun: str, ties: Sequence[Tie]) -> Table:
    rows = [
        [
            brief(x.name),
            _DAYS[x.event],
            _times(x.ratio),
            f"{_times(x.low)} to {_times(x.high)}",
            "only then" if x.index is None else _times(x.index),
        ]
        for x in ties[:SHOWN]
    ]
    caption = f"The clearest {SHOWN}" if len(ties) > SHOWN else "The clearest first"
    return Table(caption, [[noun, "Days", "Times", "Interval", "Index"], *rows])


def brief(name: str, most: int = _LONGEST_NAME) -> str:
    return name[: most - 1] + "…" if name[most:] else name


def _times(ratio: float) -> str:
    return f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}" if ratio >= 1 else f"{ratio:.2f}"


def _suggested(found: Findings) -> Told:
    if not found.suggested:
        return "Needs music in the library, tagged with several artists or genres.", []
    text = (
        "From your library, whether you have played them or not. They come from your history "
        "where it shows an effect, and otherwise from the prior, which goes by their sound."
    )
    rows = [
        [x.kind.capitalize(), brief(artist, 28), brief(genre, 28), x.source]
        for x in found.suggested
        for artist, genre in zip_longest(x.artists, x.genres, fillvalue="")
    ]
    return text, [Table("For each weather", [["Weather", "Artist", "Genre", "From"], *rows])]


def _clusters(found: Findings) -> Told:
    shown = {name: x for name, x in _COLUMNS.items() if name in found.clusters[0].centre}
    rows = [
        [
            x.name.capitalize(),
            f"{x.days:,}",
            x.season,
            *(form.format(x.centre[name]) for name, (_, form) in shown.items()),
        ]
        for x in found.clusters
    ]
    head = ["Cluster", "Days", "Mostly in", *(title for title, _ in shown.values())]
    text = "The days on which you listened, grouped by their weather with k-means."
    return text, [Table("The coldest first", [head, *rows])]


def _factors(found: Findings) -> Told:
    if not found.factors:
        return "Needs songs that differ from one kind of day or season to another.", []
    text = (
        "The paper reads these as emotions: what sets kinds of day and seasons apart, after "
        "popularity. They may only show when a song was current, so they are no proof of an effect."
    )
    return text, [
        Table(
            f"Factor {number}, {x.share:.0%} of the difference",
            [
                [x.high.condition.capitalize(), x.low.condition.capitalize()],
                *([*map(brief, pair)] for pair in zip(x.high.songs, x.low.songs, strict=True)),
            ],
        )
        for number, x in enumerate(found.factors, 1)
    ]


def _months(found: Findings) -> Told:
    text = (
        "How many of a day's songs were among a model's hundred, on a random fifth of your days. "
        "That flatters the paper's models; `undersong weather evaluate` tests on later days."
    )
    rows = [
        [month_abbr[x.month], str(x.days), *(f"{x.hits[model]:.1f}" for model in MODELS)]
        for x in found.months
    ]
    return text, [Table("Mean hits", [["Month", "Days", *MODELS.values()], *rows])]


def _alphas(found: Findings) -> Told:
    chosen = next(x.alpha for x in found.alphas if x.chosen)
    text = f"The hybrid is popularity at 0 and ALS at 1. The training days chose {chosen}."
    rows = [[f"{x.alpha:.1f}", f"{x.hits:.2f}"] for x in found.alphas]
    return text, [Table("On the same days", [["Alpha", "Hits"], *rows])]
