"""The public Python calls. They run in the benchmark's own process, so its memory counts too."""

from benchmarks.interfaces import GUIDES
from benchmarks.scale.operations import call, step
from benchmarks.scale.stage import Stage
from undersong import InFile, Situation, events

_FOCUS = Situation(focus=True)

CALLS = (
    (call("Library", "$home"), step(lambda x: x.last.close())),
    call("Library.as_heard_by", "ana"),
    call("Library.drawing_on", "$library.catalog"),
    *(call(f"Library.{x}") for x in ("folders", "listens", "situations")),
    call("Library.scan, unchanged"),
    call("Library.tracks, a word", "$word"),
    call("Library.tracks, all"),
    call("Library.find, an id", "$first.id"),
    call("Library.find, words", "$first.title"),
    (
        call("Library.playlist, all four", "$four", tracks=100, seed=1),
        call("Library.write", "$last", "@written.m3u8"),
    ),
    *(call(f"Library.report, {guide}", guide) for guide in GUIDES),
    (
        call("Library.save_situation", "desk", _FOCUS),
        call("Library.situation", "desk"),
        call("Library.forget_situation", "desk"),
    ),
    (
        call("Rules.ban", "artist", "$first"),
        call("Rules.__iter__"),
        call("Rules.lift", lambda x: next(iter(x.library.rules))),
    ),
    (call("Rules.limit", "length", "0-60"), step(lambda x: x.library.rules.lift(x.last))),
    call("Rules.prefer", spacing=3),
    (
        call("Publications.publish", "Work", lambda x: InFile(x.folder / "called.m3u8"), _FOCUS),
        call("Publications.__iter__"),
        call("Publications.refresh", "Work"),
        call("Publications.refresh_due"),
        call("Publications.stop", "Work", remove=True),
    ),
    (call("Library.session, all four", "$four"), step(lambda x: x.last.close())),
    call("Session.skip, the next track", times=100),
    *(call(f"Session.{x}") for x in ("now", "within", "trouble", "playable", "allowed")),
    *(call(f"Session.{x}") for x in ("plan_ahead", "coming", "finish", "fail", "previous")),
    *(call(f"Session.{x}") for x in ("obey", "refit", "recover")),
    call("Session.hear", 10),
    call("Session.send", events.Resumed()),
    call("Session.queue", ["$first"]),
    call("Session.copy_of", "$first.id"),
    call("Session.behind", "$session.revision"),
    call(
        "Session.restore",
        lambda x: events.Restored("tab", x.four, (x.session.now,), 9, 9, 0),
    ),
    (call("Session.keep"), call("Library.history"), call("Library.undo", "$last.0.id")),
    (
        call("Session.redirect", _FOCUS),
        call("Session.close"),
        step(lambda x: delattr(x, "session")),
    ),
    (
        call("Activities.add", "whittling", "$first"),
        call("Activities.__iter__"),
        call("Activities.forget", "whittling"),
    ),
    (call("Imports.add, a history", "$plays"), call("Imports.__iter__"), call("Imports.undo")),
    (
        call("Weather.search", "London"),
        call("Weather.stay", "$last.0"),
        *(call(f"Weather.{x}") for x in ("stays", "today", "forget")),
    ),
    call("Library.export, no analysis", "@called.zip", analysis=False),
    call("Library.erase, a week", first="$days.13", last="$days.7"),
    call("analyze", "$real.0.path"),
    call("Library.copy", lambda x: x.library.playlist(within=x.scanned, tracks=5), "@phone"),
    (step(Stage.file_examples), call("Activities.train")),
    (call("Library.forget", "$scanned"), step(lambda x: x.scanned)),
    call("Library.close"),
)
