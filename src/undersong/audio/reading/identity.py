"""A track's id: a hash of its audio packets and its span.

Packets are hashed as one run of bytes, so it does not matter where a demuxer cuts them.
Histories refer to tracks by these ids, so the recipe must never change.
"""

import struct
from collections.abc import Iterable, Iterator

import xxhash

from undersong.audio.reading.container import Packet
from undersong.domain.errors import BadAudioError
from undersong.domain.sound import Span


class Identity:
    """Hashes packets as they pass on their way to a decoder."""

    def __init__(self) -> None:
        self._hash = xxhash.xxh3_128()
        self.size = 0
        """The bytes seen."""

    def watch(self, packets: Iterable[Packet]) -> Iterator[Packet]:
        packet = None
        for packet in packets:
            self._hash.update(packet)
            self.size += packet.size
            yield packet
        if packet is None:
            raise BadAudioError("the file holds no audio")

    def track_id(self, span: Span) -> str:
        """32 hex digits that name this span of the packets seen."""
        return xxhash.xxh3_128_hexdigest(self._hash.digest() + struct.pack("<2d", *span))
