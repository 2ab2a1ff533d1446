import os

from undersong.app.workers import Workers


def test_a_forked_worker_is_warm_and_has_the_tests_environment(home):
    """Multiprocessing ignores an ImportError in `tests.warm`, which would only slow every test."""
    with Workers(1) as workers:
        warm = workers.submit(eval, "'tests.warm' in __import__('sys').modules", timeout_s=60)
        assert warm.result()
        assert workers.submit(os.getenv, "UNDERSONG_HOME", timeout_s=60).result() == str(home)
