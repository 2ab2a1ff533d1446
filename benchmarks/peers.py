"""Other analysers, called as their manuals show. They come with the `studies` extra."""

from pathlib import Path
from typing import Any


def bliss(path: Path) -> object:
    from bliss_audio import Song

    return Song(str(path)).analysis


def essentia(path: Path) -> dict[str, Any]:
    """The activity paper's descriptors that Essentia has, with each algorithm's defaults."""
    import essentia

    essentia.log.infoActive = essentia.log.warningActive = False
    import essentia.standard as es

    stereo, rate, channels, *_ = es.AudioLoader(filename=str(path))()
    mono = es.MonoMixer()(stereo, channels)
    if rate != 44_100:  # The other algorithms assume it.
        mono = es.Resample(inputSampleRate=rate, quality=4)(mono)
    key, scale, _ = es.KeyExtractor()(mono)
    tonal = es.TonalExtractor()
    chords = dict(zip(tonal.outputNames(), tonal(mono), strict=True))
    return {
        "loudness_lufs": es.LoudnessEBUR128(sampleRate=rate)(stereo)[2],
        "bpm": es.RhythmExtractor2013()(mono)[0],
        "danceability": es.Danceability()(mono)[0],
        "key": f"{key} {scale}",
        "chord": f"{chords['chords_key']} {chords['chords_scale']}",
    }


def sonara(path: Path) -> dict[str, Any]:
    import sonara

    return dict(sonara.analyze_file(str(path), mode="playlist"))
