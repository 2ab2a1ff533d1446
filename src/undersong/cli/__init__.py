"""The command line: parse, call the app, print.

Each command imports what it needs when it runs, so that `--help` and `skip` are instant.
"""

import atexit
import errno
import gc
import os
import sys

import typer

from undersong.app.threads import keep_numpy_to_one_thread
from undersong.cli import (
    account,
    activity,
    analyze,
    focus,
    importing,
    keeping,
    library,
    listen,
    mood,
    playlist,
    publish,
    remote,
    rules,
    saved,
    server,
    weather,
)
from undersong.cli.common import add_commands, add_shared_options, say
from undersong.cli.completion import mend_bash_words
from undersong.domain.errors import UndersongError, cause

app = typer.Typer(
    name="undersong",
    help="Plays your own music to suit your situation. Start with: undersong play ~/Music",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
add_shared_options(app)
add_commands(
    app,
    listen.play,
    playlist.playlist,
    publish.publish,
    library.scan,
    library.tracks,
    analyze.analyze,
    importing.import_,
    keeping.export,
    keeping.erase,
    remote.skip,
    remote.keep,
    remote.previous,
    rules.ban,
    remote.pause,
    remote.status,
    rules.limit,
    rules.rules,
    listen.demo,
    library.doctor,
)

for _name, _module in {
    "focus": focus,
    "activity": activity,
    "mood": mood,
    "weather": weather,
    "situation": saved,
    "server": server,
    "account": account,
}.items():
    _group = typer.Typer(help=_module.__doc__, no_args_is_help=True)
    add_commands(_group, *_module.COMMANDS)
    app.add_typer(_group, name=_name)


def main() -> None:
    keep_numpy_to_one_thread()
    # By default, the million objects of a large library would be searched for cycles many times.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Nor need they be searched when the process ends.
    mend_bash_words()
    try:
        # On Windows, Typer would expand even a quoted `--exclude "*.wav"`, and any "$" in a name.
        app(prog_name="undersong", windows_expand_args=False)
    except UndersongError as error:
        say(str(error))
        sys.exit(1)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cure = "free some space and try again" if full else "check the path and its permissions"
        subject = os.fsdecode(error.filename) if error.filename else "A file"
        say(f"{subject} cannot be used ({cause(error)}); {cure}.")
        sys.exit(1)
