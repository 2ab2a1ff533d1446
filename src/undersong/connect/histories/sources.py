"""Where a play's record comes from."""

from enum import StrEnum


class Source(StrEnum):
    """Those that tell most come first. The part before any hyphen names the service."""

    SPOTIFY_EXTENDED = "spotify-extended"
    APPLE_ACTIVITY = "apple-activity"
    SPOTIFY_BASIC = "spotify-basic"
    APPLE_DAYS = "apple-days"
    LISTENBRAINZ = "listenbrainz"
    LASTFM = "lastfm"
    LASTFM_MINUTES = "lastfm-minutes"
    TABLE = "table"
    TABLE_DAYS = "table-days"
    CHART = "chart"

    @property
    def service(self) -> str:
        return self.partition("-")[0]

    @property
    def is_player(self) -> bool:
        """Whether it played the music itself. The others log what any player played."""
        return self.service in ("spotify", "apple")

    @property
    def has_only_days(self) -> bool:
        return self in (Source.APPLE_DAYS, Source.TABLE_DAYS, Source.CHART)
