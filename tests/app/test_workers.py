import os
import subprocess
import sys

import psutil

from undersong.app.workers import Workers


def test_workers_yield_to_other_programs():
    with Workers(1) as workers:
        worker = psutil.Process(workers.submit(os.getpid, timeout_s=60).result())
        assert worker.nice() > psutil.Process().nice()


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
