import shutil
import subprocess
import sys
from dataclasses import replace
from math import dist, hypot

import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import ENCODING, LENGTH, VERSIONS
from undersong.audio.models.features import focus_features
from undersong.audio.models.projection import MODELS_FILE, shipped, stimulation
from undersong.audio.synth import Piece, render, write
from undersong.audio.traits import derive

SHARES = "energy", "danceability", "acousticness", "instrumentalness", "speechiness"
TALK = (
    "Welcome back. This week we are talking about bread, and why it is so hard to bake at home. "
    "My guest has run a bakery for thirty years. She gets up at three, every single morning, and "
    "says that she has never once regretted it. So tell me, what do people get wrong? Mostly, "
    "they hurry. The dough needs a whole night in the cold, and nobody wants to wait that long. "
    "And then, of course, there is the oven, which is hardly ever hot enough."
)


def rated(traits):
    return [getattr(traits, name) for name in ("valence", "arousal", *SHARES)]


def assert_in_range(traits):
    assert all(-1 <= value <= 1 for value in (traits.valence, traits.arousal))
    assert all(0 <= getattr(traits, name) <= 1 for name in SHARES)
    assert min(traits.archetypes) >= 0
    assert sum(traits.archetypes) == pytest.approx(1)


def test_there_is_one_descriptor_of_each_family_and_35_focus_features(as_wav, excerpt):
    descriptors = describe(as_wav(excerpt)).descriptors
    assert {d.family: d.version for d in descriptors} == VERSIONS
    assert np.isfinite(focus_features(descriptors)).sum() == 35
    assert len(derive(descriptors).timbre) == 3


@pytest.mark.parametrize(
    ("duration_s", "reason"),
    [(19.9, "shorter than 20 seconds"), (20, None), (3600, None), (3601, "longer than an hour")],
)
def test_length_sets_a_track_aside(duration_s, reason):
    assert derive([LENGTH.pack(duration_s=duration_s)]).set_aside == reason


def test_outdated_families_count_as_average_and_leave_a_track_playable(as_wav, song):
    length, *others = describe(as_wav(song.samples, song.rate)).descriptors
    traits = derive([length, *(replace(other, version=0) for other in others)])
    assert traits == derive([length])
    assert (traits.set_aside, traits.bpm, traits.loudness_lufs) == (None, None, None)
    assert traits.audible == pytest.approx((0, song.samples.shape[1] / song.rate))
    assert not any(traits.timbre + traits.embedding)
    assert_in_range(traits)


def test_without_any_one_family_a_song_is_playable_and_much_the_same(as_wav, song):
    descriptors = describe(as_wav(song.samples, song.rate)).descriptors
    whole = derive(descriptors)
    assert hypot(*whole.embedding) == pytest.approx(1, abs=0.001)
    for missing in descriptors:
        traits = derive(d for d in descriptors if d is not missing)
        assert_in_range(traits)
        assert traits.set_aside is None
        assert dist(traits.embedding, whole.embedding) < 2**0.5  # as between strangers


def test_any_lossless_copy_is_better_than_any_lossy_one_and_then_the_larger():
    ascending = [(64, False), (128, False), (640, False), (90, True), (900, True)]
    found = [derive([ENCODING.pack(kbit_s=k, lossless=kept)]).fidelity for k, kept in ascending]
    assert derive([]).fidelity < found[0]
    assert found == sorted(set(found))


def test_lively_music_is_rated_above_still_music(hear):
    pieces = (
        Piece(bpm=128, energy=0.9, form="C"),
        Piece(bpm=60, energy=0.05, form="T", key="D minor", ensemble="strings"),
    )
    lively, still = (hear(render(piece).samples) for piece in pieces)
    for name in ("valence", "arousal", "danceability"):
        assert getattr(lively, name) > getattr(still, name) + 0.15
    assert still.archetypes[0] > 0.8 > 0.5 > lively.archetypes[0]
    assert min(lively.instrumentalness, still.instrumentalness) > 0.5


def test_distortion_raises_energy_and_lowers_acousticness(hear, excerpt):
    clean, distorted = hear(excerpt), hear(0.3 * np.tanh(100 * excerpt))
    assert distorted.energy > clean.energy + 0.15
    assert distorted.acousticness < clean.acousticness
    assert distorted.archetypes[2] > clean.archetypes[2]


@pytest.mark.parametrize("trait", ["arousal", "energy", "danceability"])
def test_more_stimulation_is_never_calmer(trait):
    rng = np.random.default_rng(0)
    traits = {name: rng.random(500) for name in ("energy", "danceability", "acousticness")}
    traits["arousal"] = rng.uniform(-1, 1, 500)
    before, after = (
        shipped().archetypes(stimulation(**x))
        for x in (traits, traits | {trait: traits[trait] + 0.1})
    )
    assert (after[:, 0] < before[:, 0]).all()
    assert (after[:, 2] > before[:, 2]).all()


def test_major_is_happier_than_the_same_piece_in_minor(hear):
    major, minor = (
        hear(render(Piece(key=key, form="VC")).samples) for key in ("F# major", "F# minor")
    )
    assert (major.key, minor.key) == ("F# major", "F# minor")
    assert major.valence > minor.valence


def test_speech_is_set_aside_and_still_has_traits(tmp_path):
    if not shutil.which("espeak-ng"):
        pytest.skip("Install eSpeak NG to test speech, as with `apt install espeak-ng`.")
    subprocess.run(["espeak-ng", "-v", "en-gb+m2", "-w", tmp_path / "talk.wav", TALK], check=True)
    traits = derive(describe(tmp_path / "talk.wav").descriptors)
    assert traits.set_aside == "sounds like a podcast or an audiobook"
    assert traits.instrumentalness < 0.5 < traits.speechiness
    assert_in_range(traits)


def noise(time):
    return np.random.default_rng(0).normal(0, 0.1, len(time))


def phrases(time):
    return time % 3 < 2.5


def sung(time):
    hz = 220 * 2 ** ((np.floor(1.5 * time) * 2 % 7 + 0.4 * np.sin(2 * np.pi * 5.5 * time)) / 12)
    phase = 2 * np.pi * hz.cumsum() / 44_100
    return phrases(time) * sum(0.1 / n * np.sin(n * phase) for n in range(1, 12))


TIME = np.arange(21 * 44_100) / 44_100
WORDLESS = {
    "noise": noise,
    "a sine": lambda t: 0.2 * np.sin(2 * np.pi * 440 * t),
    "a metronome": lambda t: noise(t) * np.exp(-80 * (t % 0.5)),
    "bursts at the rate of syllables": lambda t: noise(t) * phrases(t) * np.sin(4 * np.pi * t) ** 2,
    "a lone tune with vibrato and breaths": sung,
}


@pytest.mark.parametrize("name", WORDLESS)
def test_sound_without_words_stays_playable(hear, name):
    traits = hear(WORDLESS[name](TIME)[None])
    assert traits.set_aside is None
    assert_in_range(traits)


def test_speechiness_stays_low_without_a_voice(hear):
    assert hear(WORDLESS["a metronome"](TIME)[None]).speechiness < 0.1


def test_the_hiss_of_a_silent_track_is_not_rated(hear):
    traits = hear(noise(TIME)[None] / 10_000)
    assert traits.set_aside == "silent"
    assert rated(traits) == rated(derive([]))


def test_the_models_are_small():
    assert MODELS_FILE.stat().st_size < 300_000


def test_playback_level_changes_only_loudness(hear, excerpt):
    loud, quiet = hear(excerpt), hear(excerpt / 10)
    assert loud.loudness_lufs - quiet.loudness_lufs == pytest.approx(20, abs=0.02)
    assert quiet.timbre + quiet.embedding == pytest.approx(loud.timbre + loud.embedding, abs=0.01)
    assert rated(quiet) == pytest.approx(rated(loud), abs=0.005)
    assert quiet.archetypes == pytest.approx(loud.archetypes, abs=0.01)


def test_a_copy_is_nearest_then_like_music_then_unlike_music(hear, tmp_path):
    lively = Piece(bpm=130, energy=0.9, form="C")
    pieces = lively, replace(lively, seed=1, bpm=126), Piece(bpm=66, energy=0.1, form="C")
    original, *others = map(render, pieces)
    write(tmp_path / "copy.opus", original.samples, original.rate)
    copy = derive(describe(tmp_path / "copy.opus").descriptors)
    here = hear(original.samples, original.rate).embedding
    like, unlike = (dist(here, hear(other.samples, other.rate).embedding) for other in others)
    assert dist(here, copy.embedding) < like < unlike


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("traits", {"av", "numba", "scipy"}),
        ("probe", {"numba", "scipy"}),
        ("transcode", {"numba", "scipy"}),
    ],
)
def test_light_modules_import_nothing_heavy(module, unwanted):
    script = f"import sys, undersong.audio.{module}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert unwanted.isdisjoint(imported)
