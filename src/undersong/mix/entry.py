"""One playing of one track: where it starts and ends, and how loud it is."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from undersong.domain.guide import EndEarly
from undersong.domain.listen import Chooser
from undersong.domain.track import Track
from undersong.mix.choice import Choice

# ReplayGain 2's reference level. Most music is louder, so matching seldom needs a boost.
_TARGET_LUFS = -18.0
_LARGEST_BOOST_DB = 12.0

# Leaving a track in full flight takes a slow fade; a natural ending needs only a little overlap.
_ABRIDGED_FADE_S = 4.0
_WHOLE_FADE_S = 1.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    id: str = ""
    """Given by the session. Every press names it, so a late press cannot hit the next track."""
    track_id: str
    track: Track
    why: tuple[str, ...] = ()
    chosen_by: Chooser = Chooser.MIX
    cut_s: float | None = None
    """Where a guide asked to end it."""
    kept: bool = False
    suits: bool = False
    """Whether the listener has called it good for the activity."""
    queued: bool = False
    """Whether the listener asked for it whatever the situation, of which it then says nothing."""
    placed: bool = False
    """Whether the listener has settled its place, so that feedback leaves it there."""
    album_gain_db: float | None = None
    """For a track of an album that plays in order: whole, with no gap, and at the album's level."""

    @classmethod
    def of(cls, choice: Choice, track: Track) -> "Entry":
        cut_s = min(
            (request.at_s for request in choice.requests if isinstance(request, EndEarly)),
            default=None,
        )
        return cls(track_id=choice.track, track=track, why=choice.why, cut_s=cut_s)

    @property
    def start_s(self) -> float:
        return self.track.audible[0] if self.track.audible and not self.gapless else 0.0

    @property
    def gapless(self) -> bool:
        return self.album_gain_db is not None

    @property
    def stays(self) -> bool:
        return self.placed or self.chosen_by is Chooser.LISTENER

    def abridged(self, *, whole: bool) -> bool:
        return self.cut_s is not None and not (whole or self.kept)

    def ending(self, *, whole: bool) -> tuple[float, float]:
        """When the next track starts, and for how long this one then fades, in seconds."""
        if self.gapless:
            return self.track.duration_s or 0.0, 0.0
        if self.cut_s is not None and self.abridged(whole=whole):
            return self.cut_s, _ABRIDGED_FADE_S
        last_sound_s = self.track.audible[1] if self.track.audible else 0.0
        return max(last_sound_s - _WHOLE_FADE_S, self.start_s), _WHOLE_FADE_S

    @property
    def gain_db(self) -> float:
        return gain_db([self.track]) if self.album_gain_db is None else self.album_gain_db


def gain_db(tracks: Iterable[Track]) -> float:
    """What brings these tracks together to the common level, as far as it can without clipping."""
    energy = seconds = peak = 0.0
    for track in tracks:
        if track.loudness_lufs is not None and track.peak:
            length_s = track.duration_s or 1.0
            energy += length_s * 10 ** ((track.loudness_lufs + (track.speakers_lu or 0)) / 10)
            seconds, peak = seconds + length_s, max(peak, track.peak)
    if not seconds:
        return 0.0
    played_lufs = 10 * math.log10(energy / seconds)
    return min(_TARGET_LUFS - played_lufs, -20 * math.log10(peak), _LARGEST_BOOST_DB)
