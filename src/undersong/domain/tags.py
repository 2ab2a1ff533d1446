"""What a file says about itself."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tags:
    """The file's own words, with None for each that it lacks."""

    title: str | None = None
    artist: str | None = None
    album: str | None = None
    album_artist: str | None = None
    composer: str | None = None
    genre: str | None = None
    year: int | None = None
    disc: int | None = None
    number: int | None = None
