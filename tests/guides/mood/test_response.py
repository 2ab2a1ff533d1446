from functools import reduce

import numpy as np
import pytest

from undersong.guides.mood.response import NO_EVIDENCE, SITUNES


@pytest.mark.parametrize("tracks", [0, 1, 12])
def test_a_run_moves_a_feeling_as_its_tracks_do_in_turn(tracks):
    response, before = SITUNES.response(NO_EVIDENCE), np.array([-0.9, 0.8])
    # So extreme that the feeling meets the plane's edges.
    run = np.random.default_rng(0).normal(0, 60, (tracks, 8))
    assert response.through(before, run) == pytest.approx(reduce(response.after, run, before))
