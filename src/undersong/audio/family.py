"""How a descriptor family is stored.

A family's data is one little-endian NumPy record, in which NaN means unknown. Raise a family's
version whenever its fields or the way they are measured change: libraries then measure it again.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from undersong.domain.sound import Descriptor


@dataclass(frozen=True, slots=True)
class Family:
    """Measurements that are made, stored and versioned together."""

    name: str
    version: int
    layout: np.dtype[np.void]

    def pack(self, **fields: ArrayLike) -> Descriptor:
        """A descriptor with these fields, and the others unknown."""
        record = np.full((), np.nan, self.layout)
        for name, value in fields.items():
            record[name] = value
        return Descriptor(self.name, self.version, record.tobytes())

    def unpack(self, descriptors: Iterable[Descriptor]) -> np.void:
        """This family's record among a track's. It is all unknown if missing or out of date."""
        wanted = self.name, self.version, self.layout.itemsize
        found = (d for d in descriptors if (d.family, d.version, len(d.data)) == wanted)
        record: np.void = np.frombuffer((next(found, None) or self.pack()).data, self.layout)[0]
        return record


def floats(**shapes: tuple[int, ...]) -> np.dtype[np.void]:
    return np.dtype([(name, "<f4", shape) for name, shape in shapes.items()])
