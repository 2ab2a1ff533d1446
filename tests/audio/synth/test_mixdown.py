"""The sound itself, measured by textbook methods that share nothing with the analysis code."""

from functools import cache

import numpy as np
import pytest
from scipy import fft

from undersong.audio.synth import DEMO, Piece, render

NOTES = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
# Krumhansl and Kessler's probe-tone profiles.
PROFILES = {
    "major": [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88],
    "minor": [6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17],
}
HOP = 441


def spectrogram(mono, size):
    frames = mono[: len(mono) // size * size].reshape(-1, size)
    return np.abs(fft.rfft(frames * np.hanning(size).astype(np.float32)))


def key_of(mono, rate):
    hz = fft.rfftfreq(16384, 1 / rate)
    band = (hz > 60) & (hz < 2000)
    classes = np.round(69 + 12 * np.log2(hz[band] / 440)).astype(int) % 12
    chroma = np.bincount(classes, spectrogram(mono, 16384).sum(axis=0)[band])
    fits = {
        f"{note} {mode}": np.corrcoef(chroma, np.roll(profile, tonic))[0, 1]
        for tonic, note in enumerate(NOTES)
        for mode, profile in PROFILES.items()
    }
    return max(fits, key=fits.get)


def bpm_of(mono, rate):
    flux = np.diff(np.log1p(10 * spectrogram(mono, HOP)), axis=0).clip(0).sum(axis=1)
    strength = np.abs(fft.rfft(flux - flux.mean(), 2**16))
    bpm = 60 * fft.rfftfreq(2**16, HOP / rate)
    # A train of onsets is as strong at twice its rate, so the lowest strong line is the beat.
    plausible = strength * ((bpm > 55) & (bpm < 200))
    return bpm[plausible > 0.6 * plausible.max()][0]


@cache
def short(energy):
    return render(Piece(bpm=90, form="VC", energy=energy))


@pytest.mark.parametrize("piece", DEMO, ids=lambda piece: piece.title)
def test_a_demo_piece_sounds_as_it_is_described(piece):
    rendering = render(piece)
    mono = rendering.samples[0] + rendering.samples[1]
    assert 60 <= len(mono) / rendering.rate <= 100
    assert 0.2 < np.abs(rendering.samples).max() < 0.9
    assert key_of(mono, rendering.rate) == piece.key
    # A minute of music resolves tempo to 1 bpm.
    assert bpm_of(mono, rendering.rate) == pytest.approx(piece.bpm, abs=1)
    if "C" in piece.form:
        assert 32 <= rendering.choruses[0][1] <= 45
        assert sum(end - start >= 10 for start, end in rendering.choruses) >= 2
    else:
        assert rendering.choruses == ()


def test_a_piece_renders_the_same_every_time_and_a_seed_changes_it():
    first, again, other = (render(Piece(form="B", seed=seed)).samples for seed in (1, 1, 2))
    assert (first.dtype, len(first)) == (np.float32, 2)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_chorus_is_louder_than_the_verse_where_it_is_said_to_be():
    rendering = short(0.9)
    ((start, end),) = (np.array(rendering.choruses) * rendering.rate).astype(int)
    assert rendering.samples[:, start:end].std() > 1.25 * rendering.samples[:, :start].std()


def test_energy_makes_a_piece_louder():
    assert short(0.9).samples.std() > 2 * short(0.1).samples.std()


def test_a_piece_without_drums_has_no_clicks():
    samples = short(0.1).samples
    assert not samples[:, [0, -1]].any()
    # Tones stop below 7.4 kHz, so anything above 10 kHz is a discontinuity.
    spectra = spectrogram(samples[0, 1024:], 1024)
    assert spectra[:, fft.rfftfreq(1024, 1 / 44100) > 10_000].max() < 1e-6 * spectra.max()
