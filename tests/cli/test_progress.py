import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest


def at_a_terminal(*words):
    """What goes down a pipe, and what a person sees meanwhile."""
    screen, terminal = pty.openpty()
    line, env = [sys.executable, "-m", "undersong", *words], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(line, env=env, stdout=subprocess.PIPE, stderr=terminal) as command:
        os.close(terminal)
        seen = b""
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as shown:
            while more := shown.read(4096):
                seen += more
        return [json.loads(x) for x in command.stdout], seen.decode()


@pytest.mark.usefixtures("scanned_home")
def test_long_commands_show_that_they_work_and_keep_their_results_apart(tmp_path):
    file = str(tmp_path / "all.zip")
    for words, sign, field in (
        (("export", file), "Exporting", "file"),
        (("import", file), "Importing", "new"),
        (("erase", "everything", "--yes"), "Erasing", "erased"),
        (("doctor",), "Checking", "subject"),
    ):
        results, seen = at_a_terminal(*words, "--json")
        assert sign in seen
        assert field in results[0]
        assert f'"{field}"' not in seen
