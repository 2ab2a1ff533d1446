"""How a descriptor family is stored.

A family is read as one NumPy record, in which NaN means unknown. Raise a family's version
whenever its fields or the way they are measured change: libraries then measure it again.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from undersong.domain.sound import Descriptor

_LARGEST_CODE = 255


@dataclass(frozen=True)
class Family:
    """Measurements that are made, stored and versioned together, as a little-endian record."""

    name: str
    version: int
    layout: np.dtype[np.void]

    def pack(self, **fields: ArrayLike) -> Descriptor:
        """A descriptor with these fields, and the others unknown."""
        record = np.full((), np.nan, self.layout)
        for name, value in fields.items():
            record[name] = value
        return Descriptor(self.name, self.version, self._encode(record))

    def unpack(self, descriptors: Iterable[Descriptor]) -> np.void:
        """This family's record among a track's. It is all unknown if missing or out of date."""
        for descriptor in descriptors:
            if (descriptor.family, descriptor.version) == (self.name, self.version):
                try:
                    return self._decode(descriptor.data)
                except (ValueError, zlib.error):  # Damaged, and so as good as missing
                    break
        return self._unknown

    @cached_property
    def _unknown(self) -> np.void:
        """Shared, and so read-only."""
        return _only_record(np.full((), np.nan, self.layout).tobytes(), self.layout)

    def _encode(self, record: NDArray[np.void]) -> bytes:
        return record.tobytes()

    def _decode(self, data: bytes) -> np.void:
        return _only_record(data, self.layout)


class CompactFamily(Family):
    """A family of large arrays with no negative values, stored in 8 bits and compressed.

    A byte is the square root of a value's share of its field's largest, so that small values
    keep their detail. The error is at most 0.4% of the largest. A field is unknown as a whole.
    """

    @cached_property
    def _stored(self) -> np.dtype[np.void]:
        return np.dtype(
            [
                (name, [("largest", "<f4"), ("codes", "u1", self.layout[name].shape)])
                for name in self.layout.names or ()
            ]
        )

    def _encode(self, record: NDArray[np.void]) -> bytes:
        stored = np.zeros((), self._stored)
        for name in self.layout.names or ():
            stored[name]["largest"] = largest = record[name].max()
            if largest > 0:
                stored[name]["codes"] = np.rint(_LARGEST_CODE * np.sqrt(record[name] / largest))
        return zlib.compress(stored.tobytes())

    def _decode(self, data: bytes) -> np.void:
        stored = _only_record(zlib.decompress(data), self._stored)
        record: np.void = np.zeros(1, self.layout)[0]
        for name in self.layout.names or ():
            record[name] = stored[name]["largest"] * (stored[name]["codes"] / _LARGEST_CODE) ** 2
        return record


def floats(**shapes: tuple[int, ...]) -> np.dtype[np.void]:
    return np.dtype([(name, "<f4", shape) for name, shape in shapes.items()])


def _only_record(data: bytes, layout: np.dtype[np.void]) -> np.void:
    record: np.void = np.frombuffer(data, layout).reshape(1)[0]
    return record
