"""A client that got no answer cannot know if it was heard, so it must be free to ask again."""

from collections import deque

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

# A page repeats only the request that it made last, and makes one or two a second.
_REMEMBERED = 4096
_LONGEST_KEY = 100


class Once:
    """A request with an `Idempotency-Key` acts once. A repeat is sent on to the session's state."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._seen: deque[str] = deque(maxlen=_REMEMBERED)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, app = HTTPConnection(scope), self._app
        key = request.headers.get("idempotency-key", "")[:_LONGEST_KEY]
        if key and scope["method"] == "POST":
            if key in self._seen:
                app = RedirectResponse(f"/api/session?{request.url.query}", 303)
            else:
                self._seen.append(key)
        await app(scope, receive, send)
