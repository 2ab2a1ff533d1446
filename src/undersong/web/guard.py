"""Who may talk to the server: the holder of a key, by one of our own names, from our own page."""

from functools import partial

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from undersong.connect.internet import is_distant
from undersong.domain.errors import UndersongError
from undersong.web.caller import VISIT, Visit
from undersong.web.keys import Keys
from undersong.web.site import Arrival

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    """Stands before every route, so that a new one cannot be left open."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cookies: list[str] = []
        try:
            app = self._answerer(HTTPConnection(scope), cookies)
        except UndersongError:  # Its words name a path, and this may be a stranger.
            app = _refusal(503, "The accounts cannot be read; `undersong account list` says why.")

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not (scope["path"].startswith("/static/") and "cache-control" in headers):
                    headers["cache-control"] = "private, no-cache"
                for cookie in cookies:
                    headers.append("set-cookie", cookie)
            await send(message)

        await app(scope, receive, send_guarded)

    def _answerer(self, request: HTTPConnection, cookies: list[str]) -> ASGIApp:
        keys = self._keys
        if (arrival := keys.site.arrival(request)) is None:
            return _refusal(
                400, "Undersong does not answer to this name; use its link, or give --public-url."
            )
        # Before the page that would ask for a password.
        if not arrival.secure and is_distant(arrival.address):
            return _refusal(
                403, "Undersong answers the internet only over https; put it behind a proxy."
            )
        if request.headers.get("origin") not in (None, arrival.origin):
            return _refusal(403, "Another site may not use Undersong; open the player itself.")
        if not arrival.path:  # The page's links are relative, so its own must end in a slash.
            return RedirectResponse(f"{arrival.prefix}/")
        caller = keys.caller(request, arrival)
        if caller is None and not _is_open(arrival):
            return self._no_key()
        if caller and arrival.path == "/" and not (caller.account or keys.sign_in_required):
            cookies.append(keys.link_cookie(arrival))
        # With the scope itself, every request would lie in a cycle, and its memory with it.
        copy = HTTPConnection(dict(request.scope))
        visit = Visit(arrival, caller, partial(keys.caller, copy, arrival))
        request.scope.update({"path": arrival.path, VISIT: visit})
        return self._app

    def _no_key(self) -> JSONResponse:
        sign_in = self._keys.sign_in_required
        detail = (
            "You are not signed in; open the player and sign in."
            if sign_in
            else "The token is missing; open the link that `undersong play` prints."
        )
        return JSONResponse({"detail": detail, "sign_in": sign_in}, 401)


def _is_open(arrival: Arrival) -> bool:
    return arrival.path in ("/", "/api/sign-in") or arrival.path.startswith("/static/")


def _refusal(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status)
