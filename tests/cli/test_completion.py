"""Tab, pressed in a real interactive bash."""

import os
import pty
import select
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from undersong import Library, Situation
from undersong.cli import app

# What is typed, and the arguments that the command then gets.
LINES = {
    "playl\t--acti\trunn\t": "playlist|--activity|running|",
    "play --mood anxious:sere\t": "play|--mood|anxious:serene|",
    "play --weather=sno\t": "play|--weather=snow|",
    "--profile sam play --situation de\t": "--profile|sam|play|--situation|deep $work|",
}


@pytest.fixture
def _saved():
    with Library(profile="sam") as library:
        library.save_situation("deep $work", Situation(focus=True))


@pytest.mark.skipif(not shutil.which("bash"), reason="Install bash.")
@pytest.mark.usefixtures("_saved")
def test_bash_completes_commands_options_and_names(tmp_path):
    program = tmp_path / "undersong"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m undersong "$@"\n')
    program.chmod(0o755)
    # The function catches the finished line, while completion runs the program.
    (tmp_path / "rc").write_text(
        f'PATH="{tmp_path}:$PATH"\neval "$(_UNDERSONG_COMPLETE=source_bash undersong)"\n'
        'undersong() { printf "%s|" "$@" >> lines; echo >> lines; }\n'
    )
    keys, terminal = pty.openpty()
    with subprocess.Popen(
        ["bash", "--rcfile", "rc", "-i"],
        cwd=tmp_path,
        env=os.environ | {"HOME": str(tmp_path), "TERM": "dumb"},
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
    ) as bash:
        os.close(terminal)
        os.write(keys, "".join(f"undersong {line}\n" for line in LINES).encode() + b"exit\n")
        try:
            while select.select([keys], [], [], 60)[0] and os.read(keys, 4096):
                pass
        except OSError:
            pass  # Linux's way of saying that the shell has ended.
        bash.kill()
    os.close(keys)
    assert (tmp_path / "lines").read_text().splitlines() == list(LINES.values())


def offered(line):
    asked = {"_UNDERSONG_COMPLETE": "complete_fish", "_TYPER_COMPLETE_FISH_ACTION": "get-args"}
    env = asked | {"_TYPER_COMPLETE_ARGS": f"undersong {line}"}
    return CliRunner().invoke(app, env=env, prog_name="undersong").stdout.splitlines()


def test_own_activities_are_offered(scanned_home):
    with Library() as library:
        library.activities.add("cooking", next(library.tracks()))
    assert offered("activity forget co") == ["commuting", "cooking"]
    assert offered("mood train sad:sere") == ["sad:serene"]


def test_tab_makes_no_data_folder_and_survives_a_damaged_one(home):
    assert (offered("play --activity sl"), home.exists()) == (["sleeping"], False)
    home.mkdir()
    (home / "library.db").write_text("not a database" * 100)
    assert offered("play --activity sl") == ["sleeping"]
