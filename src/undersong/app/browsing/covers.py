"""Small copies of covers, for the lists that show many."""

from io import BytesIO

from undersong.app.media import Media

# Twice the side at which a list of albums shows them, for dense screens.
_SIDE = 320
# A picture of more pixels would take over 60 MB to unpack. JPEG unpacks at a fraction of its size.
_MOST_PIXELS = 4000**2


def thumbnail(media: Media, track: str) -> bytes | None:
    """As JPEG, or None if the track has no cover that can be read."""
    from PIL import Image, ImageOps

    if (cover := media.cover(track)) is None:
        return None
    small = BytesIO()
    try:
        with Image.open(BytesIO(cover.data)) as picture:
            picture.draft("RGB", (_SIDE, _SIDE))
            if picture.width * picture.height > _MOST_PIXELS:
                return None
            side = min(_SIDE, *picture.size)
            ImageOps.fit(picture.convert("RGB"), (side, side)).save(small, "JPEG", quality=85)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return small.getvalue()
