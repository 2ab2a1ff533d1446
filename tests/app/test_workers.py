import os
import subprocess
import sys

import psutil
import pytest

from tests.waiting import until
from undersong.app.workers import Workers

pytestmark = pytest.mark.usefixtures("fresh_workers")


def test_workers_yield_to_other_programs():
    with Workers(1) as workers:
        worker = psutil.Process(workers.submit(os.getpid, timeout_s=60).result())
        assert worker.nice() > psutil.Process().nice()


def test_a_pool_that_an_idle_workers_death_has_broken_leaves_no_process_behind():
    with Workers(2) as workers:
        killed = workers.submit(os.getpid, timeout_s=60).result()
        first = set(workers._pool._pool_manager.worker_manager.workers)
        psutil.Process(killed).kill()
        until(lambda: not workers._pool.active)
        assert workers.submit(os.getpid, timeout_s=60).result() not in first
        assert not any(map(psutil.pid_exists, first))


def test_a_script_needs_no_main_guard_and_its_death_leaves_no_worker(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\n"
        "from undersong.app.workers import Workers\n"
        "workers = Workers(1)\n"
        "print(workers.submit(os.getpid, timeout_s=60).result(), flush=True)\n"
        "workers.submit(time.sleep, 600, timeout_s=600).result()\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as parent:
        assert psutil.pid_exists(int(parent.stdout.readline()))
        parent.kill()
        # The pipe closes only when the worker, which shares it, has gone too.
        assert parent.communicate(timeout=30)[0] == ""


def test_numpy_is_not_yet_loaded_in_a_new_worker_of_a_program_that_uses_scikit_learn():
    """Or it would use several threads, be slower, and give sums that differ in the last digit."""
    import sklearn  # noqa: F401

    with Workers(1) as workers:
        asked = workers.submit(eval, "'numpy' in __import__('sys').modules", timeout_s=60)
        assert not asked.result()
