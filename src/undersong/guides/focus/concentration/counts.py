"""From a sequence of operations to the counts of its 2-grams (section 3.4)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import pairwise

from undersong.domain.concentration import Aspect, Counts, Kind

Step = tuple[Kind, str]
"""An operation, and the application or host in which it happened."""

BUCKETS = 2**14
"""Few enough that a bucket proves no host, even to someone who has the key. 2-grams with a web
operation fall in the upper half, so that table 5 can leave them out."""

_HALF = BUCKETS // 2
# Bounds a stored row. An ordinary track has well under a hundred.
_MOST_BUCKETS = 512


def count(
    runs: Iterable[Sequence[Step]], seconds: float, aspects: Aspect, key: bytes | None
) -> Counts:
    """No 2-gram spans two runs. With no key, only bare kinds are counted."""
    pairs = Counter(pair for run in runs for pair in pairwise(run))
    hashed: Counter[int] = Counter()
    kinds: Counter[tuple[Kind, Kind]] = Counter()
    for (first, second), n in pairs.items():
        kinds[first[0], second[0]] += n
        if key:
            hashed[_bucket(first, second, key)] += n
    # Sorted, because the order of first appearance would give away the order of events.
    commonest = sorted(sorted(hashed.items()), key=lambda item: -item[1])[:_MOST_BUCKETS]
    return Counts(seconds, aspects, dict(sorted(commonest)), dict(sorted(kinds.items())))


def without_web(counts: Counts) -> Counts:
    return replace(
        counts,
        aspects=counts.aspects & ~Aspect.WEB,
        hashed={bucket: n for bucket, n in counts.hashed.items() if bucket < _HALF},
        kinds={pair: n for pair, n in counts.kinds.items() if Kind.WEB not in pair},
    )


def _bucket(first: Step, second: Step, key: bytes) -> int:
    text = "\0".join((*first, *second)).encode(errors="replace")
    bucket = int.from_bytes(blake2b(text, key=key, digest_size=4).digest()) % _HALF
    return bucket + _HALF * (Kind.WEB in (first[0], second[0]))
