"""The application, and serving it until the listener stops it."""

import asyncio
import socket
from dataclasses import dataclass

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse

from undersong.app.accounts.attempts import TooManyAttemptsError
from undersong.app.media import UnreachableError
from undersong.app.station import Station
from undersong.domain.errors import UndersongError
from undersong.web.bodies import limit_bodies
from undersong.web.caller import OWNER_ONLY
from undersong.web.guard import Guard
from undersong.web.keys import Keys
from undersong.web.once import Once
from undersong.web.openapi import openapi_routes
from undersong.web.page import Static, page
from undersong.web.routes import ROUTES
from undersong.web.routes.accounts import account_routes
from undersong.web.routes.sign_in import sign_in_routes
from undersong.web.views import Json

_HANG_UP_EVERY_S = 0.02
"""Well within the 0.1 s for which uvicorn sleeps before it waits for connections to close."""


@dataclass(frozen=True)
class Ticket:
    ticket: str


def create_app(station: Station, keys: Keys) -> FastAPI:
    app = FastAPI(
        title="Undersong",
        openapi_url=None,
        redirect_slashes=False,  # It would lead out of a sub-path.
        # Whatever the environment says, nothing about a listener is exported.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    limit_bodies(app)
    app.add_middleware(Once)
    app.add_middleware(Guard, keys)
    for routes in ROUTES:
        app.include_router(routes(station), prefix="/api")
    if keys.accounts:
        app.include_router(sign_in_routes(keys, keys.accounts), prefix="/api")
        app.include_router(account_routes(keys.accounts), prefix="/api")
    app.include_router(openapi_routes(app), prefix="/api")
    app.mount("/static", Static())

    @app.get("/", include_in_schema=False)
    def player() -> HTMLResponse:
        return HTMLResponse(page())

    @app.post("/api/ticket", response_model=Ticket, dependencies=OWNER_ONLY)
    def ticket() -> Json:
        """A ticket that opens the player once, as `/?ticket=`, within two minutes."""
        return Json(Ticket(keys.ticket()))

    @app.exception_handler(UndersongError)
    def expected(request: Request, error: UndersongError) -> Json:
        return Json({"detail": str(error)}, 404 if isinstance(error, UnreachableError) else 409)

    @app.exception_handler(TooManyAttemptsError)
    def too_many(request: Request, error: TooManyAttemptsError) -> Json:
        return Json({"detail": str(error)}, 429, {"retry-after": str(error.wait_s)})

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Json:
        first = error.errors()[0]
        return Json({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}."}, 422)

    @app.exception_handler(UnicodeEncodeError)
    def half_a_character(request: Request, error: UnicodeEncodeError) -> Json:
        """JSON can spell a lone surrogate, which no id or path can hold."""
        return Json({"detail": "The request holds half a character; send valid Unicode."}, 422)

    return app


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        hanging_up = asyncio.create_task(self._hang_up())
        await super().shutdown(sockets)
        hanging_up.cancel()

    async def _hang_up(self) -> None:
        """Streams never end by themselves, and a connection just accepted is listed only later."""
        while True:
            for connection in list(self.server_state.connections):
                connection.transport.abort()
            await asyncio.sleep(_HANG_UP_EVERY_S)


def serve(app: FastAPI, *listeners: socket.socket) -> None:
    """Answer on the sockets until SIGINT or SIGTERM, which is then raised again."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # The link holds the token.
        lifespan="off",
        ws="none",
        proxy_headers=False,  # The guard must see who really connected.
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    _Server(config).run(list(listeners))
