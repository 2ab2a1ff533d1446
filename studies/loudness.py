"""Integrated loudness and loudness range on the EBU's test signals (Tech 3341 and 3342).

    python -m studies.loudness DIR

DIR is a checkout of MTG/essentia-audio on GitHub, which has them as FLAC.
"""

import argparse
from pathlib import Path

from undersong.audio.describe import describe
from undersong.audio.families import LEVEL

# What the EBU says that a meter must read, and how closely.
TOLERANCES_LU = {"loudness_lufs": 0.1, "range_lu": 1.0}
EXPECTED = {
    "loudness_lufs": {
        "1kHz_sine_-20LUFS-16bit": -20,
        "1kHz_sine_-26LUFS-16bit": -26,
        "1kHz_sine_-40LUFS-16bit": -40,
        "seq-3341-1-16bit": -23,
        "seq-3341-2-16bit": -33,
        "seq-3341-3-16bit-v02": -23,
        "seq-3341-4-16bit-v02": -23,
        "seq-3341-5-16bit-v02": -23,
        "seq-3341-7_seq-3342-5-16bit": -23,
    },
    "range_lu": {
        "seq-3342-1-16bit": 10,
        "seq-3342-2-16bit": 5,
        "seq-3342-3-16bit": 20,
        "seq-3342-4-16bit": 15,
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the EBU's loudness test signals.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder / "generated" / "ebur128"
    for field, signals in EXPECTED.items():
        errors = []
        for name, expected in signals.items():
            measured = LEVEL.unpack(describe(folder / f"{name}.flac").descriptors)[field]
            errors.append(abs(measured - expected))
            print(f"{name:30} {expected:4} {measured:8.3f}")
        print(f"{field}: worst error {max(errors):.3f} LU, of {TOLERANCES_LU[field]} allowed\n")


if __name__ == "__main__":
    main()
