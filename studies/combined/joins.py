"""Ways of joining guides, to set beside the mix's own."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import Guide, Moment
from undersong.mix.joining import Panel, Voice

Join = Callable[[Sequence[Guide], Catalog], Panel]


class Summed(Panel):
    """The scores are added, and the strongest objection counts twice."""

    def joined(self, voices: Sequence[Voice]) -> Column:
        scores = np.array([voice.score for voice in voices])
        return scores.sum(axis=0) + np.minimum(scores.min(axis=0), 0)


class Turns(Panel):
    """Each guide chooses a track in its turn."""

    def voices(self, moment: Moment) -> list[Voice]:
        voices = super().voices(moment)
        return [voices[moment.course.done % len(voices)]]


COMPARED: dict[str, Join] = {"Joined": Panel, "Scores added": Summed, "Taking turns": Turns}

CANDIDATES: dict[str, Join] = {
    f"Power {power}, clearly {clearly}": partial(Panel, power=power, clearly=clearly)
    for power, clearly in [(1, 0.05), (2, 0.05), (4, 0.05), (2, 0.02), (2, 0.1)]
}
