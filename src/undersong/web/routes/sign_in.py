"""The routes of one's own account: signing in and out, the password, and the devices."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field, SecretStr
from pydantic.dataclasses import dataclass

from undersong.app.accounts import Accounts
from undersong.app.accounts.door import Door, Visitor, WrongPasswordError
from undersong.domain.errors import UndersongError
from undersong.web.agents import device_name
from undersong.web.caller import Asking, Caller, Profile, Visiting
from undersong.web.keys import Keys
from undersong.web.site import Arrival
from undersong.web.views import Json

# A stranger can make us read this much.
_LARGEST_BODY = 2**13

Name = Annotated[str, Field(max_length=100)]


@dataclass(frozen=True)
class SigningIn:
    name: Name
    password: SecretStr
    remember: bool = True
    """Or else it lasts until the browser closes, and twelve hours at most."""


@dataclass(frozen=True)
class NewPassword:
    current: SecretStr
    new: SecretStr


@dataclass(frozen=True)
class Revoking:
    id: str | None = None
    """Left out for every device but this one."""


@dataclass(frozen=True)
class Me:
    account: str | None
    """Null for the holder of the token or the link."""
    profile: str
    owner: bool
    local: bool
    """At the server's own computer."""
    sign_in: bool
    """Whether this server requires it."""


@dataclass(frozen=True)
class SignedOut:
    signed_out: int


@dataclass(frozen=True)
class ShownDevice:
    id: str
    name: str
    address: str
    signed_in: str
    seen: str
    expires: str
    current: bool


def sign_in_routes(keys: Keys, accounts: Accounts) -> APIRouter:
    router = APIRouter(max_body_size=_LARGEST_BODY)
    door, devices = Door(accounts), accounts.devices

    def shown(caller: Caller, profile: str, arrival: Arrival) -> Json:
        me = Me(caller.account, profile, caller.owner, arrival.local, keys.sign_in_required)
        return Json(me)

    def leave(caller: Caller | None) -> int:
        return (
            devices.sign_out(caller.account, only=caller.device) if caller and caller.account else 0
        )

    @router.get("/me", response_model=Me)
    def me(caller: Asking, profile: Profile, visit: Visiting) -> Json:
        """Who is asking."""
        return shown(caller, profile, visit.arrival)

    @router.post("/sign-in", response_model=Me)
    def sign_in(given: SigningIn, request: Request, visit: Visiting) -> Json:
        """Trade a name and a password for a cookie. It is the one route open to strangers."""
        arrival = visit.arrival
        marks = tuple(filter(None, keys.cookie_in(request, arrival, "marks").split(".")))
        visitor = Visitor(
            arrival.address, device_name(request.headers.get("user-agent", "")), marks
        )
        password = given.password.get_secret_value()
        try:
            admitted = door.sign_in(given.name, password, visitor, remember=given.remember)
        except WrongPasswordError as error:
            return Json({"detail": str(error), "sign_in": True}, 401)
        leave(visit.caller)  # Whoever had this browser before.
        account = admitted.account
        answer = shown(
            Caller(account.profile, account.owner, account.name), account.profile, arrival
        )
        for cookie in (
            keys.cookie(arrival, "device", admitted.cookie, lasting=given.remember),
            keys.cookie(arrival, "marks", ".".join(admitted.marks)),
        ):
            answer.headers.append("set-cookie", cookie)
        return answer

    @router.post("/sign-out", response_model=SignedOut)
    def sign_out(caller: Asking, visit: Visiting) -> Json:
        """Revoke this device's cookie, and take the link's away too."""
        answer = Json(SignedOut(leave(caller)))
        for kind in "device", "link":
            answer.headers.append("set-cookie", keys.cookie(visit.arrival, kind, ""))
        return answer

    @router.post("/password", response_model=SignedOut)
    def password(change: NewPassword, caller: Asking) -> Json:
        """Change one's own password, which signs out every other device."""
        if not (caller.account and caller.device):
            raise UndersongError("You are not signed in; use `undersong account password NAME`.")
        current, new = change.current.get_secret_value(), change.new.get_secret_value()
        ended = door.change_password(caller.account, caller.device, current, new)
        return Json(SignedOut(ended))

    @router.get("/devices", response_model=list[ShownDevice])
    def listing(caller: Asking) -> Json:
        """Where one is signed in. When each was last seen is known to the hour."""
        views = [
            ShownDevice(
                x.id,
                x.name,
                x.address,
                _iso(x.signed_in),
                _iso(x.seen),
                _iso(x.expires),
                x.id == caller.device,
            )
            for x in (devices.of(caller.account) if caller.account else ())
        ]
        return Json(views)

    @router.post("/devices/revoke", response_model=list[ShownDevice])
    def revoke(which: Revoking, caller: Asking) -> Json:
        """Sign out one of one's own devices, or all the others."""
        if caller.account:
            keep = caller.device if which.id is None else None
            devices.sign_out(caller.account, only=which.id, keep=keep)
        return listing(caller)

    return router


def _iso(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat()
