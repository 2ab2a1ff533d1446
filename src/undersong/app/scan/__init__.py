"""Bringing the store up to date with the folders: list the files, read their tags, analyse."""

from undersong.app.scan.progress import Phase, Progress, Report
from undersong.app.scan.run import Scan, Touched

__all__ = ["Phase", "Progress", "Report", "Scan", "Touched"]
