"""Keeping NumPy to one thread. It reads these settings when it is first imported."""

import os


def keep_numpy_to_one_thread() -> None:
    """Our products are small, and after each the idle threads spin on a core that others need."""
    for setting in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[setting] = "1"
