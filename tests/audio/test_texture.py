import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.meters.texture import SAMPLE_BLOCKS
from undersong.audio.signals.blocks import BLOCK_S
from undersong.audio.texture import TEXTURE

RATE = 44_100
TIME = np.arange(2 * BLOCK_S * RATE) / RATE
NOISE = np.random.default_rng(0).normal(0, 0.1, len(TIME))


def tone(pitches):
    """Eight harmonics on a MIDI pitch, or on one for each sample, over faint noise."""
    hz = np.broadcast_to(440 * 2 ** ((pitches - 69) / 12), TIME.shape)
    phase = 2 * np.pi * hz.cumsum() / RATE
    return sum(0.1 * np.sin(n * phase) / n for n in range(1, 9)) + NOISE / 100


@pytest.fixture
def texture(as_wav):
    return lambda samples: TEXTURE.unpack(describe(as_wav(samples[None])).descriptors)


def values(record):
    return np.frombuffer(record.tobytes(), "<f2").astype(float)


def test_every_field_is_measured_within_700_bytes(texture):
    assert np.isfinite(values(texture(tone(60)))).all()
    assert TEXTURE.layout.itemsize <= 700


@pytest.mark.parametrize("samples", [0 * NOISE, NOISE[: 3 * RATE]], ids=["silent", "short"])
def test_without_a_block_of_sound_the_texture_is_unknown(texture, samples):
    assert np.isnan(values(texture(samples))).all()


def test_level_and_silence_at_either_end_change_nothing(texture):
    sound = tone(60 + np.floor(2 * TIME) % 5) + NOISE / 5
    padded = np.pad(sound / 30, 2 * BLOCK_S * RATE)
    # Half precision has about three digits.
    assert values(texture(padded)) == pytest.approx(values(texture(sound)), abs=0.02)


def test_the_sample_is_spread_over_a_long_track(texture):
    parts = tone(60), NOISE
    halves = np.concatenate([np.tile(part, SAMPLE_BLOCKS + 1) for part in parts])
    first, second = (float(texture(part)["flatness"][4]) for part in parts)
    # One block of the sample may fall on either side of the middle.
    tolerance = 1.1 * abs(first - second) / SAMPLE_BLOCKS
    assert texture(halves)["flatness"][4] == pytest.approx((first + second) / 2, abs=tolerance)


def test_a_held_tone_is_less_flat_and_holds_longer_than_noise(texture):
    held, noise = texture(tone(69)), texture(NOISE)
    assert held["flatness"][3] < noise["flatness"][3] - 1
    assert held["sustain"][-1, 3] > 0.5  # The noise between the partials counts too.
    assert noise["sustain"][-1, 3] == pytest.approx(0, abs=0.1)


def test_sliding_pitch_glides_and_stepping_pitch_does_not(texture):
    contour = 62 + 3 * np.sin(2 * np.pi * TIME)
    stepped = contour[np.arange(len(TIME)) // (RATE // 3) * (RATE // 3)].round()
    assert texture(tone(contour))["glide"][1] > texture(tone(stepped))["glide"][1] + 1


@pytest.mark.parametrize(("hz", "octave"), [(1, 1), (4, 3), (8, 4)])
def test_a_tremolo_shows_at_its_rate(texture, hz, octave):
    depths = texture(NOISE * np.exp(np.sin(2 * np.pi * hz * TIME)))["modulation"]
    assert set(depths.argmax(axis=0)) == {octave}


def test_pauses_lower_the_lowest_levels(texture):
    paused = NOISE * np.where(TIME % 1 < 0.3, 0.01, 1)
    assert texture(paused)["levels"][1] < texture(NOISE)["levels"][1] - 2


@pytest.mark.parametrize("root", [60, 66])
def test_major_chords_are_told_from_minor_on_any_root(texture, root):
    major, minor = (sum(tone(root + step) for step in (0, third, 7)) for third in (4, 3))
    assert texture(major)["majorness"][0] > 0 > texture(minor)["majorness"][0]
