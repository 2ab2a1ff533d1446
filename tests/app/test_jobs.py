import gc

from av.filter import Graph

from tests.build import tone
from undersong.app import jobs
from undersong.domain.sound import WHOLE_FILE


def test_a_transcoding_leaves_no_resampler_in_its_worker(tmp_path):
    tone(tmp_path / "tone.mp3", seed=0, seconds=1)
    gc.collect()
    gc.disable()  # A worker makes so few objects that the collector seldom runs by itself.
    try:
        assert jobs.transcode(tmp_path / "tone.mp3", tmp_path / "copy.flac", WHOLE_FILE) is None
        assert not [x for x in gc.get_objects() if type(x) is Graph]
    finally:
        gc.enable()
