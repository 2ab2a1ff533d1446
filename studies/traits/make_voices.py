"""Make the clips that the speech model is fitted to and tested on.

    python -m studies.traits.make_voices SOURCES BEDS OUT [--piper PROGRAM]

SOURCES holds what `RECORDED` names. `usr/` is Debian's asterisk-core-sounds-{en,fr,it,ru}-g722,
asterisk-prompt-it-menardi-wav, festvox-ru, fillets-ng-data-{cs,nl}, codec2-examples and
pocketsphinx-testdata, unpacked. `piper/` is from rhasspy/piper-voices on Hugging Face. The other
folders are from GitHub: librosa/data, MTG/essentia-audio, MTG/sms-tools before 19ebefd,
open-mmlab/Amphion and karolpiczak/ESC-10 at 553c8f1. Debian's espeak-ng and flite are run.

BEDS holds instrumental music. The clips go to OUT/KIND/VOICE/SETTING-NUMBER.flac.
"""

import argparse
import subprocess
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from scipy.signal import fftconvolve, lfilter, resample_poly

from benchmarks.music import music_files
from undersong.audio.synth import write

RATE = 22_050
CLIP = 21 * RATE  # Just long enough not to be set aside for its length.
_MOST_SAMPLES = 8 * CLIP

_FISH = "usr/share/games/fillets-ng/sound/*/"
_VEVO = "Amphion/models/svc/vevosing/wav/"
RECORDED = {
    "speech": {
        "allison": "usr/share/asterisk/sounds/en_US_f_Allison/[cd]*.g722",
        "june": "usr/share/asterisk/sounds/fr_CA_f_June/[cd]*.g722",
        "carlo": "usr/share/asterisk/sounds/it_IT_m_Carlo/[cd]*.g722",
        "menardi": "usr/share/asterisk/sounds/it_IT_f_Menardi/[cd]*.wav",
        "ivrvoice": "usr/share/asterisk/sounds/ru_RU_f_IvrvoiceRU/[cd]*.g722",
        "nsh": "usr/share/festival/voices/russian/*/wav/*.wav",
        "czech-play": _FISH + "cs/*-[mv]-*.ogg",
        "dutch-play": _FISH + "nl/*-[mv]-*.ogg",
        "librivox": "usr/share/pocketsphinx/test/data/librivox/*.wav",
        "radio-amateur": "usr/share/codec2/wav/ve9qrp.wav",
        "codec-readers": "usr/share/codec2/wav/all.wav",
        "librispeech": "librosa/audio/*-0000.ogg",
        "cartoon": _VEVO + "taiyizhenren.wav",
        "accents": "Amphion/models/vc/vevo/wav/*.wav",
    },
    "singing": {
        "long-voice": "essentia-audio/recorded/long_voice.flac",
        "carnatic": "essentia-audio/recorded/vignesh.wav",
        "female": "sms-tools/sounds/singing-female.wav",
        **{name: f"{_VEVO}{name}.wav" for name in ("adele", "breathy", "jaychou", "vibrato")},
    },
    "solo": {
        "sax": "essentia-audio/recorded/*sax*.wav",
        "flamenco": "essentia-audio/recorded/flamenco.flac",
        "trumpet": "librosa/audio/*trumpet*.ogg",
        **{
            name: f"sms-tools/sounds/{name}*.wav"
            for name in ("sax-phrase", "cello-phrase", "mridangam", "bendir", "piano")
        },
    },
    "field": {
        **{
            name: f"ESC-10/{number:03}*/*.ogg"
            for number, name in enumerate(
                [
                    "dog",
                    "rain",
                    "waves",
                    "baby",
                    "clock",
                    "sneeze",
                    "helicopter",
                    "saw",
                    "rooster",
                    "fire",
                ],
                1,
            )
        },
        "whale": "librosa/audio/*humpback.ogg",
        "robin": "librosa/audio/*robin*.ogg",
    },
}
# A voice, and whether it is alone, in a noisy room, over music, or levelled as on the radio.
SETTINGS = {
    "speech": ["dry", "room", "bed", "radio"] * 3,
    "singing": ["dry", "room", "bed", "radio"] * 2,
    "solo": ["dry", "room"] * 2,
    "field": ["dry", "room"] * 2,
}
_TEXT = Path("/usr/share/common-licenses/GPL-3")  # Plain English, on every Debian system
_TEXT_CHARACTERS = 1000  # About a minute


def read(path: Path) -> np.ndarray:
    """Mono samples at `RATE`."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(path) as container:
        parts = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate([np.zeros(1), *(part.to_ndarray()[0] for part in parts)])


def recorded(sources: Path, pattern: str) -> np.ndarray:
    """The files one after another, as far as they are needed."""
    takes = []
    for path in sorted(sources.glob(pattern)):
        takes.append(read(path))
        if sum(map(len, takes)) > _MOST_SAMPLES:
            break
    if not takes:
        raise SystemExit(f"{sources} has no {pattern}.")
    return np.concatenate(takes)


def synthesized(sources: Path, piper: str) -> Iterator[tuple[str, np.ndarray]]:
    """Each voice of three engines, reading a passage of its own."""
    commands = {
        **{f"espeak-{v}": ["espeak-ng", "-v", v, "-w"] for v in ("en-us", "en+f3", "de+m3")},
        **{f"flite-{v}": ["flite", "-voice", v, "-o"] for v in ("kal16", "awb", "rms", "slt")},
        **{
            f"piper-{model.stem}": [piper, "-m", model, "-f"]
            for model in sorted(sources.glob("piper/**/*.onnx"))
        },
    }
    text = " ".join(_TEXT.read_text().split())
    with TemporaryDirectory() as folder:
        wav = Path(folder, "voice.wav")
        for number, (voice, command) in enumerate(commands.items(), 1):
            passage = text[number * _TEXT_CHARACTERS :][:_TEXT_CHARACTERS]
            subprocess.run([*command, wav], input=passage, text=True, check=True)
            yield voice, read(wav)


def excerpt(samples: np.ndarray, rng: np.random.Generator, length: int = CLIP) -> np.ndarray:
    """From anywhere, going round if need be, and with an RMS level of 1."""
    part = samples.take(rng.integers(len(samples)) + np.arange(length), mode="wrap")
    return part / (part.std() + 1e-6)


def staged(
    voice: np.ndarray, setting: str, bed: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """A clip, played up to 12% faster or slower so that one voice stands for several."""
    clip = resample_poly(excerpt(voice, rng, 2 * CLIP), 50, rng.integers(44, 57))[:CLIP]
    if setting == "room":
        tail = np.geomspace(1, 1e-3, round(RATE * rng.uniform(0.2, 0.9)))  # To -60 dB
        echo = fftconvolve(clip, tail * rng.normal(size=len(tail)))[:CLIP]
        noise = lfilter([1], [1, -rng.uniform(0.5, 0.99)], rng.normal(size=CLIP))
        clip += _below(echo, rng, 2, 14) + _below(noise, rng, 12, 35)
    if setting == "radio":
        power = lfilter([1], [1, -np.exp(-1 / (0.05 * RATE))], clip**2)  # Over 50 ms
        clip = np.tanh(0.5 * clip * (power / power.mean() + 0.01) ** -0.4)  # A ratio of 5 to 1
    if setting == "bed":
        clip += _below(excerpt(bed, rng), rng, 12, 24)
    return 0.7 * clip / np.abs(clip).max()


def _below(samples: np.ndarray, rng: np.random.Generator, *range_db: float) -> np.ndarray:
    return samples / samples.std() * 10 ** (-rng.uniform(*range_db) / 20)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make clips of speech, and of what is like it.")
    for name in ("sources", "beds", "out"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("--piper", default="piper", metavar="PROGRAM", help="from piper-tts")
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    beds = cycle([read(path) for path in music_files(args.beds)[::5]])
    voices = [
        (kind, voice, recorded(args.sources, pattern))
        for kind, patterns in RECORDED.items()
        for voice, pattern in patterns.items()
    ]
    voices += [("speech", *made) for made in synthesized(args.sources, args.piper)]
    for kind, voice, samples in voices:
        for number, setting in enumerate(SETTINGS[kind]):
            clip = staged(samples, setting, next(beds), rng)
            write(args.out / kind / voice / f"{setting}-{number}.flac", clip[None], RATE)


if __name__ == "__main__":
    main()
