"""The commands that need no server, and those that start one."""

from benchmarks.interfaces import FOUR, GUIDES, options
from benchmarks.scale.operations import command, start, step
from benchmarks.scale.stage import PLAY, Stage
from tests.supysonic import PASSWORD, USER

_HUNDRED = "--tracks=100 --seed=1"
_FOUR = " ".join([_HUNDRED, *options(FOUR)])

COMMANDS = (
    command("scan, unchanged"),
    command("tracks, a word", "$word"),
    command("tracks, all"),
    *(command(f"playlist, {x}", f"{_HUNDRED} {options({x: FOUR[x]})[0]}") for x in GUIDES),
    command("playlist, all four", _FOUR),
    command("playlist, a path", f"{_HUNDRED} --like $first.id --to $second.id"),
    (step(Stage.drop_caches), command("playlist, all four, caches deleted", _FOUR)),
    *(command(f"{guide} report") for guide in GUIDES),
    command("weather evaluate"),
    (
        command("publish, to a file", "Work --focus -o @work.m3u8"),
        command("publish, listing"),
        command("publish, stopping", "Work --stop --remove"),
    ),
    (
        command("ban", "track $first.id"),
        command("limit", "length 0-60"),
        command("rules"),
        step(lambda x: [x.library.rules.lift(rule) for rule in list(x.library.rules)]),
    ),
    (
        command("situation save", "desk --focus"),
        command("situation list"),
        command("situation forget", "desk"),
    ),
    (
        command("activity add", "whittling $first.id"),
        command("activity list"),
        command("activity forget", "whittling"),
    ),
    (command("import, a history", "$plays"), command("import, undoing it", "--undo")),
    command("import, a playlist", "$playlist --activity reading"),
    command("import, a laptop's export", "$laptop"),
    (
        command("export, no analysis", "@history.zip --no-analysis"),
        command("import, an export with nothing new", "@history.zip"),
    ),
    (
        command("export, all", "@all.zip"),
        command("import, that export into an empty home", "@all.zip --home @empty"),
    ),
    (
        command("weather place", "51.5,-0.1"),
        command("weather now"),
        command("weather place, forgetting it", "--forget"),
    ),
    tuple(command(f"focus sensing, {x}", x) for x in ("on", "off", "erase")),
    (
        command("account add", "ana", typed=PASSWORD),
        command("account list"),
        command("account password", "ana", typed=PASSWORD),
        command("account sign-out", "ana"),
        command("account remove", "ana"),
    ),
    command("doctor"),
    (step(Stage.drop_backups), command("scan, with the day's backup")),
    command("erase, a week", "--from $days.6 --until $days.0 --yes"),
    start("play", *PLAY[1:]),
    (step(Stage.drop_caches), start("play, caches deleted", *PLAY[1:])),
    start("focus calibrate"),
    start("mood train", "anxious:calm"),
    command("analyze", "$real.0.path"),
    (
        command("scan, forgetting a small folder", "$scanned --forget"),
        command("scan, a small folder", "$music"),
    ),
    command("playlist, copied from a small folder", "$scanned --tracks=5 --copy-to @device"),
    (step(Stage.file_examples), command("activity train")),
    (
        command("publish, to MPD", "Work --focus --tracks=5 --mpd $mpd.address"),
        command("publish, stopping on MPD", "Work --stop --remove"),
    ),
    (
        command("server add", f"$subsonic.url --user {USER} --name attic", typed=PASSWORD),
        command("scan, a small server", "subsonic:attic"),
        command("publish, to a server", "Work --focus --tracks=5 --server attic"),
        command("server list"),
        command("server scrobble", "on"),
        command("server remove", "attic"),
    ),
)

LAST = (
    command("mood erase"),
    (step(Stage.lose_store), command("doctor, restoring a lost store", "--restore")),
    command("erase, everything", "everything --yes"),
)
"""These leave too little for any other."""
