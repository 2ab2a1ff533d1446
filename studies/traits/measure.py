"""Measure the traits and the embedding, on music that each model's fit did not see.

    python -m studies.traits.measure TABLES AUDIO [STUDY...]

`studies.traits.clips` says what the folders hold. With no STUDY named, all are run.
"""

from studies.traits import accuracy, peers, stand_ins, steadiness
from studies.traits.clips import Collection, command_line

STUDIES = {
    "mood": accuracy.of_mood,
    "embedding": accuracy.of_embedding,
    "speech": accuracy.of_speech,
    "genres": stand_ins.by_genre,
    "lyrics": stand_ins.by_lyrics,
    "spotify": stand_ins.by_artist,
    "copies": steadiness.across_copies,
    "lengths": steadiness.across_lengths,
    "peers": peers.compare,
}


def main() -> None:
    parser = command_line("Measure the traits and the embedding.")
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=", ".join(STUDIES))
    args = parser.parse_args()
    if unknown := set(args.studies) - set(STUDIES):
        parser.error(f"there is no study named {min(unknown)}")
    for name in args.studies or STUDIES:
        print(f"\n{name.upper()}", flush=True)
        STUDIES[name](Collection(args.tables, args.audio))


if __name__ == "__main__":
    main()
