"""Fit every shipped model, and write `undersong/audio/models/models.npz`.

    python -m studies.traits.fit TABLES AUDIO

`studies.traits.clips` says what the folders hold. GTZAN and the songs with timed lyrics are left
out, to test on. Raise `traits.VERSION` after fitting.
"""

from dataclasses import asdict

import numpy as np

from studies.traits import archetypes, character, focus, mood, similarity, speech
from studies.traits.clips import Collection, command_line, stacked
from undersong.audio.models.projection import MODELS_FILE, Models

# The large arrays, whose rounding errors are independent and so cancel.
_HALF_PRECISION = "centres", "axes"


def fit(collection: Collection) -> Models:
    sets = collection.table("musifeast"), collection.table("quadrants")
    voices, spotify = collection.folder("voices"), collection.spotify()
    feeling, ratings = mood.fit(*sets), character.ratings(*sets, spotify)
    return Models(
        archetypes=archetypes.fit(archetypes.rated(feeling, ratings, stacked(*sets))),
        focus=focus.fit(*sets),
        embedding=similarity.fit(*sets),
        mood=feeling,
        **ratings,
        instrumentalness=character.instrumentalness(*sets, voices),
        speechiness=speech.fit(voices, *sets, collection.folder("debs")),
    )


def main() -> None:
    args = command_line("Fit every shipped model.").parse_args()
    arrays = {
        f"{name}.{field}": array.astype("<f2" if field in _HALF_PRECISION else "<f4")
        for name, model in asdict(fit(Collection(args.tables, args.audio))).items()
        for field, array in model.items()
    }
    np.savez_compressed(MODELS_FILE, **arrays)
    print(f"Wrote {MODELS_FILE}, of {MODELS_FILE.stat().st_size / 1000:.0f} kB.")


if __name__ == "__main__":
    main()
