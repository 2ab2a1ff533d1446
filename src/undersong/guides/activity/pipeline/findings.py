"""The paper's tables and figures, as plain values that JSON can hold."""

from dataclasses import dataclass, field

from undersong.domain.archetype import Archetype
from undersong.guides.activity.pipeline.features import Choice


@dataclass(frozen=True, slots=True)
class Placing:
    """A row of Table 2."""

    activity: str
    songs: int
    shares: dict[Archetype, float]
    """Of its songs, in each cluster."""
    group: Archetype


@dataclass(frozen=True, slots=True)
class Spread:
    """A box of figure 5."""

    mean: float
    deviation: float
    quantiles: list[float]
    """The least, the three quartiles and the greatest."""


@dataclass(frozen=True, slots=True)
class Contrast:
    """A panel of figure 5."""

    groups: dict[Archetype, Spread]
    p: float | None
    """By Kruskal and Wallis's test, or None if there is nothing to compare."""


@dataclass(frozen=True, slots=True)
class Score:
    """A row of Table 3: the means over the splits."""

    accuracy: float
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Mistakes:
    """A row of Table 4: the mean counts in a split's test songs."""

    correct: float
    incorrect: float
    taken: dict[Archetype, float]
    """The share of each other group's test songs that was taken for this group."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Study:
    """It is empty before any training, and its last three are if no forest could be grown."""

    given: dict[str, int] = field(default_factory=dict)
    """How many songs each activity had, before any was left out."""
    songs: int = 0
    groups: list[Placing] = field(default_factory=list)
    errors: dict[int, float] = field(default_factory=dict)
    """Figure 2: for each count of clusters, the squared error as a share of one cluster's."""
    elbow: int = 0
    silhouettes: dict[int, float] = field(default_factory=dict)
    """Figure 3."""
    best_parted: int = 0
    components: dict[Archetype, list[tuple[float, float]]] = field(default_factory=dict)
    """Figure 4: each group's songs on the first two principal components."""
    explained: float = 0.0
    """The share of the variance that lies on those."""
    contrasts: dict[str, Contrast] = field(default_factory=dict)
    """Figure 5: tempo, loudness and danceability."""
    keys: dict[Archetype, dict[str, int]] = field(default_factory=dict)
    """Figure 6, with the commonest first."""
    choice: Choice = Choice.FULL
    """The descriptors of Table 4, and of the forests that rated the library."""
    ablation: dict[Archetype, dict[Choice, Score]] = field(default_factory=dict)
    baselines: dict[Archetype, Score] = field(default_factory=dict)
    mistakes: dict[Archetype, Mistakes] = field(default_factory=dict)
