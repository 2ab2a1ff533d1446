"""Stand-ins for the analysis job that go wrong in a real worker, by the name of the file."""

import os
import signal
import time

from undersong.app.jobs import analyse as really_analyse
from undersong.domain.errors import ReadError


def analyse(path, spans):
    match path.stem:
        case "crash":
            os.abort()
        case "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        case "hang":
            time.sleep(600)
        case "flaky":
            raise ReadError("input/output error")
    return really_analyse(path, spans)
