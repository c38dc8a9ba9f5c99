"""The tokens that open the server. A secret is shown once, and only its digest is kept."""

import secrets
import time
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any, Literal

from pydantic import BaseModel, Field

from tunehelm.catalog.dataset import OWNER
from tunehelm.errors import InputError
from tunehelm.services.home import Home
from tunehelm.store import tokens as stored
from tunehelm.store.listeners import listener_id, stored_spelling

Role = Literal["owner", "listener", "service"]
# A link expires, since it may linger in a browser's history. It is swapped for a browser's token.
Kind = Literal["bearer", "link", "browser"]

LINK_LIFE = timedelta(days=7)
MAX_NAME_CHARACTERS = 200


class Token(BaseModel, frozen=True):
    id: str  # public: it names the token, and opens nothing
    name: str  # of the listener, or of the service
    role: Role
    kind: Kind
    created: datetime
    expires: datetime | None


class NewToken(Token, frozen=True):
    secret: str = Field(repr=False)


class Tokens:
    def __init__(self, home: Home) -> None:
        self._home = home

    def prepare(self) -> None:
        """Make the store if there is none, so that a server can start on an empty home."""
        self._home.store(create=True)

    def create(self, name: str, *, service: bool = False) -> NewToken:
        """A lasting token for a listener, or for a service that may act for any listener."""
        name = checked_name(name)
        return self._add(name, "service" if service else _role_of(name), "bearer")

    def create_link(self, name: str, life: timedelta = LINK_LIFE) -> NewToken:
        """The token of a sign-in link."""
        name = checked_name(name)
        expires = round(time.time() + life.total_seconds())
        return self._add(name, _role_of(name), "link", expires=expires)

    def for_browser(self, link: Token) -> NewToken:
        """A token that outlives the link, unless the link is revoked."""
        return self._add(link.name, link.role, "browser", link_id=link.id)

    def find(self, secret: str) -> Token | None:
        row = stored.find(self._home.store().fetch, _digest(secret), time.time())
        return None if row is None else Token.model_validate(row)

    def list(self) -> list[Token]:
        """Those that are neither revoked nor expired."""
        if not self._home.has_store:
            return []
        with self._home.store().transaction() as connection:
            return [Token.model_validate(row) for row in stored.in_force(connection, time.time())]

    def revoke(self, which: str) -> int:
        """Revoke one token by its id or secret, or all those of a name. Returns how many."""
        which = which.strip()
        with self._home.store().transaction(write=True) as connection:
            rows = stored.in_force(connection, time.time())
            named = {which} | {row["id"] for row in rows if row["digest"] == _digest(which)}
            ids = [row["id"] for row in rows if named & {row["id"], row["link_id"]}]
            ids = ids or [row["id"] for row in rows if row["name"].casefold() == which.casefold()]
            stored.revoke(connection, ids)
        if not ids:
            raise InputError("No token has that id or name. See them with: tunehelm token --list")
        return len(ids)

    def ever_given(self, listener: str) -> bool:
        with self._home.store().transaction() as connection:
            return stored.ever_given(connection, listener)

    def _add(self, name: str, role: Role, kind: Kind, **columns: Any) -> NewToken:
        # The prefix keeps a secret from starting with a dash, and lets scanners recognise it.
        secret = f"th_{secrets.token_urlsafe(32)}"
        with self._home.store(create=True).transaction(write=True) as connection:
            if role == "listener":
                name = stored_spelling(connection, name)
                columns["listener_id"] = listener_id(connection, name)
            row = {
                "id": secrets.token_hex(5),
                "name": OWNER if role == "owner" else name,
                "role": role,
                "kind": kind,
                "created": int(time.time()),
                "expires": None,
                **columns,
            }
            stored.add(connection, digest=_digest(secret), **row)
        return NewToken(secret=secret, **row)


def checked_name(name: str) -> str:
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()):
        raise InputError(
            f"{name[:50]!r} cannot name a listener. Use 1 to {MAX_NAME_CHARACTERS} printable "
            "characters."
        )
    return name


def _role_of(listener: str) -> Role:
    return "owner" if listener.casefold() == OWNER else "listener"


def _digest(secret: str) -> str:
    # A secret is 256 random bits, so a slow or salted hash would add nothing.
    return sha256(secret.encode(errors="surrogatepass")).hexdigest()
