"""What the mixer sent to the loudspeakers, and how far it is from one unbroken tone."""

from base64 import b64decode
from dataclasses import dataclass

import numpy as np

from tests.browser.tab import Tab

# Low enough that a slip of up to 5 ms is less than half a cycle, and so cannot be mistaken.
HERTZ = 97.0
_WINDOW_S = 0.2
# Sound fades in over 20 ms, and a resampler needs a moment more.
_SETTLED_S = 0.15


def tone(seconds: float, rate: int) -> np.ndarray:
    """(2, n) samples."""
    wave = 0.5 * np.sin(2 * np.pi * HERTZ * np.arange(round(seconds * rate)) / rate)
    return np.tile(wave, (2, 1)).astype(np.float32)


@dataclass(frozen=True)
class Flaws:
    gap_ms: float
    """The longest silence, beyond that of a zero crossing."""
    slip_ms: float
    """How far the tone's phase has moved between the start and the end."""
    click_db: float
    """The largest departure from the tone that the start foretells, against its amplitude."""


def start(tab: Tab) -> None:
    tab.page.evaluate("probe.record()")


def take(tab: Tab, seconds: float) -> tuple[np.ndarray, int]:
    """The samples and their rate, once there has been so much sound."""
    tab.until(lambda: tab.page.evaluate("probe.recordedSound()") > seconds, "enough sound")
    samples, rate = tab.page.evaluate("probe.recorded()")
    return np.frombuffer(b64decode(samples), np.float32).astype(float), rate


def flaws(samples: np.ndarray, rate: int) -> Flaws:
    """Of a recording of `tone`, from soon after its first sound."""
    first = np.argmax(np.abs(samples) > np.abs(samples).max() / 2)
    samples, window = samples[first + round(_SETTLED_S * rate) :], round(_WINDOW_S * rate)
    turns = 2 * np.pi * HERTZ * np.arange(len(samples)) / rate
    basis = np.stack([np.cos(turns), np.sin(turns)], axis=1)
    early, late = (
        np.linalg.lstsq(basis[part], samples[part])[0]
        for part in (slice(window), slice(-window, None))
    )
    amplitude = np.hypot(*early)
    slip = np.angle(complex(*late) / complex(*early)) / (2 * np.pi * HERTZ)
    loud = np.flatnonzero(np.abs(samples) > amplitude / 1000)
    return Flaws(
        gap_ms=float(1000 * max(np.diff(loud).max() - 2, 0) / rate),
        slip_ms=float(1000 * slip),
        click_db=float(20 * np.log10(np.abs(samples - basis @ early).max() / amplitude)),
    )
