"""Imported by the process that `forks` starts all others from, to do once what takes longest."""
# ruff: noqa: F401, E402

import gc

from undersong.app.threads import keep_numpy_to_one_thread

keep_numpy_to_one_thread()
gc.set_threshold(100_000)

from pathlib import Path
from tempfile import TemporaryDirectory

import chardet
import keyring
import PIL.ImageOps
import pytest

import benchmarks.limits
import tests.faults.processes
import tests.forks
import undersong.app.analyze
import undersong.app.browsing.browser
import undersong.app.doctor
import undersong.app.importing.dispatch
import undersong.app.keeping.erasing
import undersong.app.keeping.export
import undersong.app.keeping.merge
import undersong.app.playlist
import undersong.app.welcome
import undersong.audio.transcode
import undersong.cli.client
import undersong.cli.player
import undersong.cli.scanning
import undersong.web.server
from tests.build import tone
from undersong.app import jobs

with TemporaryDirectory() as folder:
    jobs.examine(tone(Path(folder, "tone.flac"), 0))
gc.freeze()  # Or each fork would copy every page, by searching it for cycles.
