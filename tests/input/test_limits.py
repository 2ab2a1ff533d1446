import pytest

from benchmarks.limits import CASES, attempt
from tests.exports import saved, zipped
from undersong import Library
from undersong.domain.errors import UndersongError

# The others take longer to build or to read, and are left to the benchmark.
QUICK = (
    *("audio-slow", "cue-tracks", "cue-files", "cue-spaces", "ignore-lines", "playlist-lines"),
    *("xspf-tags", "xspf-depth", "json-arrays", "json-depth", "json-items", "json-faults"),
    *("zip-index", "zip-inner", "export-depth", "open-meteo", "json-blank", "json-empty"),
)


@pytest.mark.parametrize("name", QUICK)
def test_input_past_a_limit_is_refused_with_its_cause_in_bounded_memory(tmp_path, name):
    assert CASES[name].cause in attempt(CASES[name], tmp_path).said


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b"\xc3\xa9", b"\xc3\xc3", "damaged"), (b"PK\1\2\x14\3\x14", b"PK\1\2\x14\3\x5d", "unusual")],
    ids=["name", "version"],
)
def test_a_zip_with_a_damaged_index_is_refused(tmp_path, old, new, cause):
    path = saved(tmp_path / "a.zip", zipped({"é.json": "[]"}).replace(old, new))
    with Library() as library, pytest.raises(UndersongError, match=cause):
        library.imports.add(path)
