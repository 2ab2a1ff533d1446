from collections import Counter

from benchmarks.generate import generate
from undersong import Library, Situation
from undersong.domain.listen import Outcome


def test_a_generated_folder_is_a_working_library_with_an_uneven_history(tmp_path):
    generate(tmp_path / "home", 300)
    with Library(tmp_path / "home") as library:
        tracks, listens = list(library.tracks()), library.listens()
        assert len(library.playlist(Situation(focus=True), tracks=10, seed=0).picks) == 10
    assert Counter(track.status for track in tracks) == {"playable": 300}
    assert 1 < len({x.artist for x in tracks}) < len({x.album for x in tracks}) < 60
    assert len(listens) == 1500
    assert [x.at for x in listens] == sorted(x.at for x in listens)
    assert {x.outcome for x in listens} == {Outcome.FINISHED, Outcome.SKIPPED, Outcome.KEPT}
