"""Going through a long table in parts, so that what is made on the way stays small."""

# So many rows of a hundred float32 fit in a processor's second cache.
_ROWS = 2048


def blocks(rows: int, size: int = _ROWS) -> list[slice]:
    return [slice(start, start + size) for start in range(0, rows, size)]
