"""Hooks that share the tests among xdist's processes, so that all end at about the same time."""

import os

import pytest

# The slow ones, so that none is left for the end. Audio has no need to wait for the demo.
_FIRST = "audio", "browser", "faults", "app", "web", "cli", "docs", "mix", "input", "sense"
# Their files share a server or a fixture that is slow to make.
_TOGETHER = "audio", "faults", "app/cluster", "app/publishing", "app/servers"


def _among(folders, nodeid):
    return next((x for x in folders if nodeid.startswith(f"tests/{x}/")), None)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (*_FIRST, None).index(_among(_FIRST, item.nodeid)))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests often wait for music or for the disk."""
    return os.cpu_count() + 1


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    from xdist.scheduler import LoadFileScheduling

    class Scheduling(LoadFileScheduling):
        def _split_scope(self, nodeid):
            return _among(_TOGETHER, nodeid) or super()._split_scope(nodeid)

    config.option.loadscopereorder = False
    return Scheduling(config, log)
