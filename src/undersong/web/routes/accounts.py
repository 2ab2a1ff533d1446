"""The routes by which the owner keeps the household's accounts."""

from fastapi import APIRouter
from pydantic import SecretStr
from pydantic.dataclasses import dataclass

from undersong.app.accounts import Accounts
from undersong.app.accounts.register import Member
from undersong.domain.errors import UndersongError
from undersong.web.caller import OWNER_ONLY, Asking, Caller
from undersong.web.routes.sign_in import Name
from undersong.web.views import Json


@dataclass(frozen=True)
class NamedAccount:
    name: Name


@dataclass(frozen=True)
class Credentials(NamedAccount):
    password: SecretStr


def account_routes(accounts: Accounts) -> APIRouter:
    router = APIRouter(prefix="/accounts", dependencies=OWNER_ONLY)

    def other(name: str, caller: Caller, cure: str) -> str:
        """A browser that was left signed in must not be able to take the owner's account."""
        if (account := accounts.named(name)).name == caller.account:
            raise UndersongError(f"That is your own account; {cure}.")
        return account.name

    @router.get("", response_model=list[Member])
    def listing() -> Json:
        """Every account, the owner first."""
        return Json(accounts.members())

    @router.post("", response_model=list[Member])
    def add(new: Credentials) -> Json:
        """Add an account. The first is the owner, and a second makes sign-in required."""
        accounts.add(new.name, new.password.get_secret_value())
        return listing()

    @router.post("/remove", response_model=list[Member])
    def remove(old: NamedAccount, caller: Asking) -> Json:
        """Remove another's account. Its history stays."""
        accounts.remove(other(old.name, caller, "remove it with `undersong account remove`"))
        return listing()

    @router.post("/password", response_model=list[Member])
    def password(new: Credentials, caller: Asking) -> Json:
        """Set another's password, which signs out all their devices."""
        name = other(new.name, caller, "change its password by giving the present one")
        accounts.set_password(name, new.password.get_secret_value())
        return listing()

    @router.post("/sign-out", response_model=list[Member])
    def sign_out(named: NamedAccount) -> Json:
        """Sign out all of an account's devices."""
        accounts.devices.sign_out(accounts.named(named.name).name)
        return listing()

    return router
