import gc
import time
import weakref

from undersong.app.station.heap import Heap


class Cycle:
    def __init__(self):
        self.itself = self


def test_cycles_are_collected_but_not_twice_in_a_minute(monkeypatch, request):
    request.addfinalizer(gc.enable)
    gc.disable()
    heap, later = Heap(), time.monotonic() + 61
    monkeypatch.setattr(time, "monotonic", lambda: later)
    for collected in True, False:
        first, *_ = [weakref.ref(Cycle()) for _ in range(10_000)]
        heap.trim()
        assert (first() is None) == collected
