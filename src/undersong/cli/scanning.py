"""A scan in the terminal: its progress bar and its closing summary."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, TextColumn

from undersong.app.library import Library
from undersong.app.scan import Phase, Progress, Report
from undersong.cli.common import counted, say, say_some
from undersong.cli.progress import progress_bar
from undersong.domain.track import Status
from undersong.names import clock

_PHASES = {
    Phase.WAITING: "Waiting for another scan",
    Phase.LISTING: "Listing files",
    Phase.READING: "Reading tags",
    Phase.ANALYSING: "Analysing",
}
_VERDICTS = {Status.FAILED: "Failed", Status.SET_ASIDE: "Set aside"}


def scan_with_bar(
    library: Library,
    folders: Iterable[Path],
    exclude: Iterable[str] = (),
    jobs: int | None = None,
    cluster: str | None = None,
) -> Report:
    columns = (
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[left]}"),
    )
    with progress_bar(*columns) as bar:
        say_waiting = cache(lambda: say("Waiting for another scan of this library to end."))
        task = bar.add_task(_PHASES[Phase.LISTING], total=None, left="")

        def show(progress: Progress) -> None:
            if bar.disable and progress.phase is Phase.WAITING:
                say_waiting()
            bar.update(
                task,
                description=_PHASES[progress.phase],
                completed=progress.done,
                total=progress.total or None,
                left="" if progress.left_s is None else f"{clock(progress.left_s)} left",
            )

        try:
            return library.scan(
                *folders, exclude=exclude, jobs=jobs, cluster=cluster, on_progress=show
            )
        except KeyboardInterrupt:
            bar.stop()
            say("Stopped. What was analysed is kept, and the next scan goes on from here.")
            raise


def summarise(report: Report) -> None:
    groups = defaultdict(list)
    for track in report.noted:
        groups[f"{_VERDICTS.get(track.status, 'Left whole')} ({track.reason})"].append(track.path)
    for path, cause in report.postponed.items():
        groups[f"Not read ({cause}); see to that, and scan again"].append(path)
    for heading, paths in sorted(groups.items()):
        say(f"{heading}:")
        say_some(paths, "`undersong tracks`")
    for sentence in report.offline:
        say(sentence)
    if report.excluded:
        say(f"Files and folders kept out by exclusions: {report.excluded:,}.")
    totals = ", ".join(f"{report.statuses[s]:,} {s}" for s in Status if s in report.statuses)
    say(f"Analysed {counted(report.analysed, 'file')}. Tracks: {totals or 'none'}.")
