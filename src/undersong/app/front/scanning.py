"""`Library.scan`: a scan that somebody waits for, after which the next command is instant."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from undersong.app import folders, shelf
from undersong.app.browsing import browser
from undersong.app.front.arguments import check_count
from undersong.app.home import Folder
from undersong.app.keeping import daily
from undersong.app.library import Library
from undersong.app.scan import Progress, Report, Scan
from undersong.app.workers import Pool, Workers
from undersong.domain.errors import UndersongError


def scan(
    library: Library,
    named: Iterable[Folder],
    patterns: Iterable[str],
    *,
    jobs: int | None,
    cluster: str | None,
    on_progress: Callable[[Progress], object] | None,
) -> Report:
    database = library.database
    check_count("jobs", jobs, 1)
    if cluster is not None and jobs is not None:
        raise UndersongError("A cluster has its own workers; give either jobs or cluster.")
    within = folders.remember(database, named)
    folders.exclude(database, patterns)
    if not (known := library.folders()):
        raise UndersongError("No folder is known yet; name one, as in `undersong scan ~/Music`.")
    running = Scan(database, library.home.scan_lock, within, _pool(jobs, cluster, within or known))
    running.run(on_progress)
    shelf.prepare(database, library.profile)
    browser.load(database)
    daily.look_after_in_passing(database)
    return running.report()


def _pool(jobs: int | None, cluster: str | None, scanned: Sequence[Path]) -> Pool | None:
    if cluster is None:
        return Workers(jobs) if jobs else None
    from undersong.app.cluster import pool_at

    return pool_at(cluster, scanned)
