import asyncio
import gc

from undersong.app.home import Address
from undersong.web.caller import VISIT, Visit
from undersong.web.guard import Guard
from undersong.web.keys import Keys


def test_a_request_is_freed_without_the_collector_of_cycles():
    def visits():
        return sum(type(x) is Visit for x in gc.get_objects())

    async def route(scope, receive, send):
        assert scope[VISIT].stands

    async def ask():
        headers = [(b"host", b"localhost:1"), (b"authorization", b"Bearer secret")]
        scope = {"type": "http", "path": "/", "headers": headers, "client": ("127.0.0.1", 2)}
        await Guard(route, Keys(Address(1, "secret")))(scope, None, None)

    gc.collect()
    before = visits()
    asyncio.run(ask())
    assert visits() <= before
