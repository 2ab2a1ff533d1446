"""Adding, finding and removing servers. Only a call to one pays for importing the client."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from undersong.app.vault import Vault
from undersong.connect.internet import leads_out
from undersong.domain.errors import UndersongError
from undersong.domain.publication import OnServer
from undersong.domain.remote import SERVER
from undersong.store import census, publications, roots, servers
from undersong.store.database import Database
from undersong.store.servers import Server

if TYPE_CHECKING:
    from undersong.connect.subsonic import Client, Login

# It is part of every track's path.
_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownServer:
    """A server as its owner may see it."""

    name: str
    url: str
    user: str
    """Empty with an API key."""
    profile: str | None
    scrobble: bool
    reachable: bool
    trouble: str | None
    files: int
    path: str


@dataclass(frozen=True, slots=True)
class Removed:
    stopped: list[str]
    """The playlists that were published there."""
    secret_stays: bool
    """In a keyring that does not answer."""


def add(
    database: Database,
    profile: str,
    url: str,
    *,
    user: str | None,
    secret: str,
    name: str | None = None,
    authority: str | None = None,
    unencrypted: bool = False,
) -> Server:
    """Sign in, and remember the server. With no `user`, the secret is an API key.

    A server that is known by this `name`, or by this address and user, is given the new login.
    `authority` is the PEM of certificates to trust. A new address must not take the login across
    the internet in plain http, unless that is allowed as `unencrypted`.
    """
    from undersong.connect.subsonic import Login, Way, sign_in
    from undersong.connect.subsonic.login import tidy

    url, user = tidy(url), user or ""
    if not secret:
        raise UndersongError(f"The {'password' if user else 'API key'} is empty; give it again.")
    if not user.isprintable():
        raise UndersongError("That is not a user's name; check it.")
    known = every(database)
    if not unencrypted and url not in (x.url for x in known):
        _refuse_in_the_open(url)
    name = _name_for(url, user, name, known)
    if authority is None:
        authority = next((x.authority for x in known if (x.name, x.url) == (name, url)), None)
    else:
        authority = _certificates(authority)
    login = sign_in(Login(url, user, secret, Way.TOKEN if user else Way.KEY, authority))
    Vault.of(database).put(_account(url, user), secret)
    with database.write() as db:
        servers.put(
            db, name, url=url, user=user, way=login.way, authority=authority, profile=profile
        )
    _drop_spent_secrets(database)
    return find(database, name)


def every(database: Database) -> list[Server]:
    with database.read() as db:
        return servers.every(db)


def shown(database: Database) -> list[KnownServer]:
    with database.read() as db:
        known = [(x, census.size(db, x.root)) for x in servers.every(db)]
    return [
        KnownServer(
            name=x.name,
            url=x.url,
            user=x.user,
            profile=x.profile,
            scrobble=x.scrobbled is not None,
            reachable=x.trouble is None,
            trouble=x.trouble,
            files=files,
            path=str(x.path),
        )
        for x, files in known
    ]


def find(database: Database, name: str | None = None) -> Server:
    """The server of this name, or with none, the only one."""
    known = every(database)
    found = [server for server in known if name in (None, server.name, str(server.path))]
    if len(found) == 1:
        return found[0]
    if not known:
        raise UndersongError("No server is known; add one with `undersong server add`.")
    problem = "There are several servers" if name is None else f"There is no server “{name}”"
    raise UndersongError(f"{problem}; name one of: {', '.join(x.name for x in known)}.")


def remove(database: Database, name: str) -> Removed:
    """Drop a server, its secret and all that is published there. History and playlists stay."""
    server = find(database, name)
    with database.write() as db:
        roots.remove(db, server.as_root)
        stopped = publications.drop_at(db, OnServer(server.name))
    return Removed(stopped, secret_stays=not _drop_spent_secrets(database))


def set_scrobbling(database: Database, name: str | None, on: bool) -> Server:
    server = find(database, name)
    if on and not server.profile:
        raise UndersongError(
            f"The profile that added {server.name} is erased; add the server again as another."
        )
    with database.write() as db:
        servers.set_scrobbling(db, server, on)
    return find(database, server.name)


def client(database: Database, name: str | None = None) -> "Client":
    from undersong.connect.subsonic import Client

    return Client(login(database, find(database, name)))


def login(database: Database, server: Server) -> "Login":
    from undersong.connect.subsonic import Login, Way

    if (secret := Vault.of(database).get(_account(server.url, server.user))) is None:
        raise UndersongError(
            f"The password for {server.url} is not on this machine; `undersong server add` "
            "takes it again."
        )
    return Login(server.url, server.user, secret, Way(server.way), server.authority)


def _account(url: str, user: str) -> str:
    """A secret's name in the vault. By the server's name, a restored backup could send it to
    another address than it was given for.
    """
    return f"{SERVER}{url} {user}"


def _drop_spent_secrets(database: Database) -> bool:
    return Vault.of(database).keep_only(SERVER, {_account(x.url, x.user) for x in every(database)})


def _refuse_in_the_open(url: str) -> None:
    address = urlsplit(url)
    if address.scheme == "http" and leads_out(address.hostname or ""):
        raise UndersongError(
            f"Your login would cross the internet to {url} unencrypted; use https, or if the "
            "server has none, `undersong server add --unencrypted`."
        )


def _name_for(url: str, user: str, given: str | None, known: list[Server]) -> str:
    same = next((x.name for x in known if (x.url, x.user) == (url, user)), None)
    if given is not None and not _NAME.fullmatch(given):
        raise UndersongError("A server's name is one word of letters, digits, dots or hyphens.")
    if same and given not in (None, same):
        raise UndersongError(f"{url} is known already, as “{same}”; remove it to rename it.")
    if name := given or same:
        return name
    name = re.sub(r"[^\w.-]", "", urlsplit(url).hostname or "").lstrip(".-")[:64] or "server"
    if name in (x.name for x in known):
        raise UndersongError(
            f"A server is called “{name}” already; give this one another name, or give that very "
            "name to replace its address and login."
        )
    return name


def _certificates(pem: str) -> str:
    """Without all else that the file holds, which may be a private key."""
    import ssl

    found = "\n".join(re.findall(r"-+BEGIN CERTIFICATE-+[^-]+-+END CERTIFICATE-+", pem))
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=found)
    except (ssl.SSLError, ValueError, TypeError) as error:
        raise UndersongError("That is no certificate; give one in PEM form.") from error
    return found
