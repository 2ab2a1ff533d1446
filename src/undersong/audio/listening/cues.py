"""The weights of the cues to tempo and to key, which `studies.fit_cues` fits."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from undersong.audio.signals.blocks import Signal

WEIGHTS = Path(__file__).with_suffix(".json")


def scores(choice: Literal["tempo", "key"], cues: Signal) -> Signal:
    """From (n_candidates, n_cues), how likely each is to be right: a log, less some constant."""
    return cues @ _weights()[choice]


@cache
def _weights() -> dict[str, Signal]:
    return {
        name: np.array(row, np.float32) for name, row in json.loads(WEIGHTS.read_text()).items()
    }
