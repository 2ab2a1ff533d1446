"""Tempo, danceability and the character of the pulse, from how sharply the spectrum rises."""

from collections.abc import Sequence

import numpy as np

from undersong.audio.families import RHYTHM
from undersong.audio.listening.danceability import FRAMES_PER_S, danceability
from undersong.audio.listening.tempo import MODULATIONS_HZ, candidates, modulation_spectra
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.scales import MEL_CENTRES_HZ
from undersong.audio.signals.spectra import SHORT_FPS, TINY, Spectra
from undersong.domain.sound import Descriptor, Span

_SHORTEST = 4 * SHORT_FPS
# Noise's clarity stays under this, divided by the square root of its length in frames.
_CHANCE = 3.0
# Held tones flicker in short frames as regularly as any beat, but in long frames they change
# by less than this share. Clips of real music change by more.
_LEAST_MOVEMENT = 0.15

# Low bands are few, but carry the beat.
_BAND_WEIGHTS = np.asarray(MEL_CENTRES_HZ**-0.5 / (MEL_CENTRES_HZ**-0.5).sum(), np.float32)
_BASS_BANDS = int((MEL_CENTRES_HZ < 300).sum())
# Octaves from slow bars to fast ornaments.
_MODULATION_EDGES = np.searchsorted(MODULATIONS_HZ, 0.25 * 2.0 ** np.arange(7))


class RhythmMeter:
    """Keeps every short frame's bass and the rise of its bands, and the power of each 10 ms."""

    def __init__(self) -> None:
        self._previous: Signal | None = None
        self._rises: list[Signal] = []
        self._bass: list[Signal] = []
        self._chroma: list[Signal] = []
        self._powers: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        bands = spectra.log_mel
        before = bands[:1] if self._previous is None else self._previous
        self._previous = bands[-1:]
        self._rises.append(_rise(bands, before) @ _BAND_WEIGHTS)
        self._bass.append(np.sqrt(spectra.mel[:, :_BASS_BANDS]))
        self._chroma.append(spectra.chroma)
        parts = FRAMES_PER_S // SHORT_FPS
        size = spectra.half.shape[1] // parts
        frames = spectra.half[:, : parts * size].reshape(-1, parts, size)
        self._powers.append(np.vecdot(frames, frames) / size)

    def onsets(self) -> Signal:
        """(2, n_short) strengths, in all bands and in the bass, where louder notes count more."""
        bass = np.concatenate(self._bass)
        accents = _rise(bass, bass[:1]) @ np.ones(_BASS_BANDS, np.float32)
        return np.stack([np.concatenate(self._rises), accents])

    def report(self, choruses: Sequence[Span], *, tonal: bool) -> Descriptor:
        """A track has a tempo if it has a beat or is `tonal`, however freely it is played.

        One with no chorus, or no beat in it, has its overall tempo as `chorus_bpm`.
        """
        onsets = self.onsets()
        if onsets.shape[1] < _SHORTEST or not onsets.any():
            return RHYTHM.pack()
        spectra = modulation_spectra([onsets])
        bpm, clarity = candidates(spectra).best()
        beat = _beyond_chance(clarity, [onsets]) and self._movement() >= _LEAST_MOVEMENT
        if not (beat or tonal):
            bpm = np.nan
        octaves = np.add.reduceat(spectra[0], _MODULATION_EDGES)[:-1]
        return RHYTHM.pack(
            bpm=bpm,
            chorus_bpm=_tempo_in(onsets, choruses) or bpm,
            clarity=max(clarity, 0),
            attack=onsets[0].std(),
            danceability=danceability(np.sqrt(np.concatenate(self._powers).ravel())),
            modulation=octaves / (octaves.sum() + TINY),
        )

    def _movement(self) -> float:
        """How much the chroma changes from frame to frame, as a share of itself."""
        chroma = np.concatenate(self._chroma)
        return float(np.abs(np.diff(chroma, axis=0)).sum() / (chroma.sum() + TINY))


def _rise(bands: Signal, before: Signal) -> Signal:
    return np.asarray(np.maximum(bands - np.concatenate([before, bands[:-1]]), 0))


def _tempo_in(onsets: Signal, spans: Sequence[Span]) -> float | None:
    if not spans:
        return None
    passages = [onsets[:, round(a * SHORT_FPS) : round(b * SHORT_FPS)] for a, b in spans]
    bpm, clarity = candidates(modulation_spectra(passages)).best()
    return bpm if _beyond_chance(clarity, passages) else None


def _beyond_chance(clarity: float, passages: Sequence[Signal]) -> bool:
    return bool(clarity * np.sqrt(sum(onsets.shape[1] for onsets in passages)) > _CHANCE)
