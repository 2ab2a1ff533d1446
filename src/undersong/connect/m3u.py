"""Writing M3U8 playlists."""

from collections.abc import Iterable
from pathlib import Path

from undersong.domain.track import Track
from undersong.names import one_line


def m3u8(tracks: Iterable[Track]) -> str:
    """An extended M3U with absolute paths. A path that cannot be a line of UTF-8 becomes a URI."""
    lines = ["#EXTM3U"]
    for track in tracks:
        lines.append(f"#EXTINF:{round(track.duration_s or -1)},{one_line(track.label)}")
        if track.start_s is not None:
            # M3U has no word for part of a file. Players other than VLC play the whole image.
            lines.append(f"#EXTVLCOPT:start-time={track.start_s:.3f}")
            lines.append(f"#EXTVLCOPT:stop-time={track.end_s:.3f}")
        lines.append(
            track.path if one_line(track.path) == track.path else Path(track.path).as_uri()
        )
    return "\n".join(lines) + "\n"
