import numpy as np
import pytest

from undersong.audio.listening.danceability import danceability

STEPS = np.random.default_rng(0).normal(size=30_000).astype(np.float32)


@pytest.mark.parametrize(("levels", "exponent"), [(STEPS, 0.5), (STEPS.cumsum(), 1.5)])
def test_white_noise_and_a_random_walk_have_their_known_exponents(levels, exponent):
    assert 1 / danceability(levels + 500) == pytest.approx(exponent, abs=0.06)


def test_a_beat_is_more_danceable_than_a_swell():
    seconds = np.arange(len(STEPS)) / 100
    beat, swell = np.exp(-8 * (seconds % 0.5)), np.sin(seconds / 2) ** 2
    assert danceability(beat + 0.1 * STEPS) > 2 > 1 > danceability(swell + 0.1 * STEPS)


@pytest.mark.parametrize("levels", [np.zeros(2000, np.float32), STEPS[:800]])
def test_silence_and_what_is_too_short_are_unknown(levels):
    assert np.isnan(danceability(levels))
