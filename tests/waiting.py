import time


def until(condition, timeout_s=60):
    """The first true value of the condition. The time-out is only there to end a failing test."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value
