"""bliss and sonara on the same clips. They come with the `studies` extra."""

from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.peers import bliss
from studies.traits.accuracy import NEAREST, correlations, share_alike
from studies.traits.clips import Collection


def compare(collection: Collection) -> None:
    """sonara's energy stands for arousal, and each peer's distance is its own."""
    import sonara

    for name in ("musifeast", "gtzan"):
        clips = collection.table(name)
        blisses = [collection.memory.cache(bliss)(path) for path in clips["path"]]
        sonaras = [collection.memory.cache(_sonara)(path) for path in clips["path"]]
        points = [result["embedding"] for result in sonaras]
        distances = np.array([[sonara.embedding_distance(a, b) for a in points] for b in points])
        print(
            f"{name}, same genre among the {NEAREST} nearest:"
            f" bliss {share_alike(cdist(blisses, blisses), clips):.3f},"
            f" sonara {share_alike(distances, clips):.3f}"
        )
        if "valence" in clips.labels:
            moods = np.array([(result["valence"], result["energy"]) for result in sonaras])
            print(f"{name}, sonara: {correlations(moods, clips)}")


def _sonara(path: Path) -> dict:
    import sonara

    wanted = ["valence", "energy", "embedding"]
    result = sonara.analyze_file(str(path), features=wanted)
    return {name: result[name] for name in wanted}
