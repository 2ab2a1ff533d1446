"""Tags that are appended to a file, after its audio.

FFmpeg leaves some of these inside the last audio packets, where they would change a track's id.
"""

from collections.abc import Callable

_ID3V1_BYTES = 128
_APE_FOOTER_BYTES = 32
_ID3V2_FOOTER_BYTES = 10
_LYRICS3_FOOTER_BYTES = 15


def audio_end(read_at: Callable[[int, int], bytes], size: int) -> int:
    """Where a file of `size` bytes would end without its appended tags, in whatever order.

    `read_at(offset, count)` gives the file's bytes.
    """
    end = size
    while end > _ID3V1_BYTES:
        length = _tag_length(read_at(end - _ID3V1_BYTES, _ID3V1_BYTES))
        if not 0 < length < end:
            break
        end -= length
    return end


def _tag_length(tail: bytes) -> int:
    """The length of the tag that ends with these 128 bytes, or 0 if none does."""
    ape = tail[-_APE_FOOTER_BYTES:]
    if ape.startswith(b"APETAGEX"):
        has_header = int.from_bytes(ape[20:24], "little") >> 31
        return int.from_bytes(ape[12:16], "little") + has_header * _APE_FOOTER_BYTES
    id3v2 = tail[-_ID3V2_FOOTER_BYTES:]
    if id3v2.startswith(b"3DI\x04"):
        body = sum(byte << 7 * place for place, byte in enumerate(reversed(id3v2[6:])))
        return body + 2 * _ID3V2_FOOTER_BYTES
    lyrics3 = tail[-_LYRICS3_FOOTER_BYTES:]
    if lyrics3.endswith(b"LYRICS200") and lyrics3[:6].isdigit():
        return int(lyrics3[:6]) + _LYRICS3_FOOTER_BYTES
    return _ID3V1_BYTES if tail.startswith(b"TAG") else 0
