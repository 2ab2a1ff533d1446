import numpy as np
import pytest

from tests.build import tone
from undersong.app.analyze import analyze_all
from undersong.audio.overview import overview
from undersong.audio.synth import write
from undersong.plots.track import track_picture


def test_an_overview_follows_level_and_pitch_through_time(tmp_path):
    time = np.arange(8 * 8000) / 8000
    notes = np.where(
        time < 4, 0.5 * np.sin(2 * np.pi * 440 * time), 0.1 * np.sin(2 * np.pi * 523.25 * time)
    )
    write(tmp_path / "a.flac", notes[None].astype(np.float32), 8000)
    seen = overview(tmp_path / "a.flac", ())
    assert seen.peaks[[10, 30]] == pytest.approx([0.5, 0.1], rel=0.05)
    assert seen.chroma[[10, 30]].argmax(axis=1).tolist() == [9, 0]


def test_a_blip_with_an_awkward_title_is_still_drawn(tmp_path):
    path = tone(tmp_path / "a.flac", 0, seconds=0.1, title="$\\broken{ 雨 <b>$")
    (result,) = analyze_all([path], 1)
    svg = track_picture(result.track, overview(path, result.descriptors), "svg").decode()
    assert "$\\broken{ … &lt;b&gt;$" in svg
