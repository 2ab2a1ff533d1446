from benchmarks.generate import generate
from undersong import Library
from undersong.domain.sound import WHOLE_FILE
from undersong.domain.tags import Tags
from undersong.store import files, roots, tracks


def test_pages_follow_the_order_of_paths_across_folders(home, tmp_path):
    paths = [tmp_path / folder / name for folder in "bca" for name in ("2.flac", "1.flac")]
    with Library(home) as library, library.database.write() as db:
        for path in paths:
            roots.add(db, path.parent)
            (branch,) = roots.branches(db, (path.parent,))
            file = files.put(db, branch.root, path.name, (0, 0, 0))
            files.label(db, file, {WHOLE_FILE: Tags()}, spoken=False, note=None)

        ordered = sorted(map(str, paths))
        assert [x.path for x in tracks.search(db)] == ordered
        assert [x.path for x in tracks.search(db, limit=4, offset=1)] == ordered[1:5]


def test_a_first_page_is_no_more_work_in_a_larger_library(tmp_path):
    def steps(count):
        generate(tmp_path / str(count), count, listens=0)
        taken = []
        with Library(tmp_path / str(count)) as library, library.database.read() as db:
            db.set_progress_handler(lambda: taken.append(1), 10)
            assert len(list(tracks.search(db, limit=5))) == 5
        return len(taken)

    assert steps(200) < 2 * steps(20)
