"""All that browsing needs of a library, as columns that load from a snapshot in an instant."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from undersong.app.browsing.lexicon import Lexicon
from undersong.app.browsing.trie import Numbers, Trie

Table = NDArray[np.void]

# A name is the number of a text, where 0 is the empty one. An artist is a row, or -1 for none.
ARTIST = np.dtype(
    [("key", "u8"), ("name", "i4"), ("albums", "i4"), ("tracks", "i4"), ("face", "i4")]
)
ALBUM = np.dtype(
    [
        *[("key", "u8"), ("name", "i4"), ("billed", "i4"), ("folder", "i4"), ("artist", "i4")],
        *[("first", "i4"), ("tracks", "i4"), ("year", "i4"), ("added", "i8"), ("tagged", "?")],
    ]
)
TRACK = np.dtype(
    [
        *[("id", "S32"), ("name", "i4"), ("billed", "i4"), ("composer", "i4"), ("genre", "i4")],
        *[("album", "i4"), ("artist", "i4"), ("disc", "i4"), ("number", "i4")],
        *[("duration_s", "f4"), ("mapped", "?"), ("sound", "f4", 2), ("mood", "f4", 2)],
    ]
)
SPARE = np.dtype([("id", "S32"), ("track", "i4")])


@dataclass(frozen=True, slots=True, eq=False)
class Index:
    """Artists and albums are in the order of their names, and tracks in that of their albums."""

    stamp: NDArray[np.int64]
    """Of the library that it was made from. It is one number."""
    artists: Table
    albums: Table
    tracks: Table
    spares: Table
    """Copies for which one of `tracks` stands."""
    points: NDArray[np.int16]
    """The map as a page gets it: across and up in sound, then in mood, for each mapped track."""
    letters: NDArray[np.uint8]
    bounds: Numbers
    """Text t is the UTF-8 of `letters` from `bounds[t]` up to `bounds[t + 1]`."""
    lexicon: Lexicon
    """Its entries are the artists, then the albums, then the tracks."""

    def text(self, number: int) -> str:
        return self.letters[self.bounds[number] : self.bounds[number + 1]].tobytes().decode()

    def arrays(self) -> dict[str, NDArray[Any]]:
        parts = self, self.lexicon, self.lexicon.trie
        every = {x.name: getattr(part, x.name) for part in parts for x in fields(part)}
        return {name: x for name, x in every.items() if isinstance(x, np.ndarray)}

    @classmethod
    def of(cls, arrays: dict[str, Any]) -> Self:
        def taken(kind: Any, **parts: object) -> Any:
            return kind(**{x.name: (arrays | parts)[x.name] for x in fields(kind)})

        index: Self = taken(cls, lexicon=taken(Lexicon, trie=taken(Trie)))
        return index
