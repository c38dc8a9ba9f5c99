"""Adding, listing and removing connections."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count
from typing import Self

from pydantic import BaseModel

from tunehelm.errors import InputError
from tunehelm.players import service_class
from tunehelm.players.protocol import LoginError, Player, Service
from tunehelm.services.home import Home
from tunehelm.services.logins import find_login, listener_name, secret_in
from tunehelm.services.tokens import checked_name
from tunehelm.store import Store, login_changes
from tunehelm.store.listeners import stored_spelling
from tunehelm.store.logins import Login, read_logins
from tunehelm.store.offers import withdraw_unoffered
from tunehelm.store.secrets import keep_secrets

# A secret, or a function that gets it, given what it is called: "password" or "token".
Secret = str | Callable[[str], str]


class Connection(BaseModel):
    """One listener's login to one server or account."""

    name: str  # what `--to`, `--on`, `sync` and `forget` call it
    kind: str
    address: str
    user: str
    listener: str
    left_out: list[str]  # libraries
    synced: datetime | None

    @classmethod
    def of(cls, login: Login) -> Self:
        synced = datetime.fromtimestamp(login.synced_at, UTC) if login.synced_at else None
        return cls(**login._asdict(), synced=synced)


def connect(
    home: Home,
    kind: str,
    address: str,
    user: str,
    secret: Secret,
    *,
    secret_variable: str,
    listener: str | None,
    label: str | None,
    leave_out: Sequence[str] | None,
) -> Connection:
    if label is not None and not re.fullmatch(r"[\w.-]{1,40}", label):
        raise InputError("A label is one word of up to 40 letters or digits, such as attic.")
    user, listener = user.strip(), checked_name(listener_name(listener))
    if not user.isprintable():
        raise InputError("The user's name holds a character that cannot be typed. Check --user.")
    with closing(service_class(kind)(address, user)) as service:
        kept = _log_in(service, secret_in(secret_variable) if secret_variable else secret)
        left_out = _library_names(service, leave_out) if leave_out else leave_out
    store, key = home.store(create=True), os.urandom(8).hex()
    with store.transaction(write=True) as connection:
        known = read_logins(store.fetch)
        name = f"{kind}-{label.casefold()}" if label else _name(known, kind, service.address)
        whose = stored_spelling(connection, listener)
        earlier = next((it for it in known if (it.name, it.listener) == (name, whose)), None)
        if earlier and earlier.user.casefold() != user.casefold():
            raise InputError(
                f"{whose} is connected to {name} as {earlier.user!r}. For another person, add "
                f"--listener NAME. To change login, first run: tunehelm connect --remove {name}"
            )
        id_ = login_changes.save_login(
            connection,
            name,
            whose,
            (earlier.left_out if earlier else []) if left_out is None else left_out,
            kind=kind,
            address=service.address,
            user_name=user,
            secret_key=key,
            secret_variable=secret_variable,
        )
        new = {} if secret_variable else {key: kept}
        keep_secrets(home.path, login_changes.secret_keys(connection), new)
    return Connection.of(next(it for it in read_logins(store.fetch) if it.id == id_))


def connections(home: Home) -> list[Connection]:
    return [Connection.of(it) for it in read_logins(home.store().fetch)] if home.has_store else []


def disconnect(store: Store, player: str, listener: str | None) -> Connection:
    login = find_login(store, player, listener)
    with store.writing() as writer:
        login_changes.delete_login(writer.connection, login)
        withdraw_unoffered(writer, login)
    erase_unused_secrets(store)
    return Connection.of(login)


def erase_unused_secrets(store: Store) -> None:
    with store.transaction(write=True) as connection:
        keep_secrets(store.path.parent, login_changes.secret_keys(connection), {})


def _log_in(service: Service, secret: Secret) -> str:
    if not isinstance(secret, str):
        with suppress(LoginError):
            if not service.needs_secret:
                return service.log_in("")
        secret = secret(service.secret_name)
    if re.search("[\r\n\ud800-\udfff]", secret):
        raise LoginError(f"The {service.secret_name} is not one line of UTF-8. Give it again.")
    return service.log_in(secret)


def _library_names(service: Service, typed: Sequence[str]) -> list[str]:
    names = service.libraries().values() if isinstance(service, Player) else ()
    spelling = {name.casefold(): name for name in names}
    wanted = {name.strip().casefold() for name in typed} - {""}
    if unknown := sorted(wanted - spelling.keys()):
        raise InputError(
            f"The server has no library {unknown[0]!r}. It has: {', '.join(names) or 'none'}."
        )
    if wanted and wanted == spelling.keys():
        raise InputError("That leaves out every library. Keep at least one.")
    return sorted(spelling[name] for name in wanted)


def _name(known: Sequence[Login], kind: str, address: str) -> str:
    """A server's first login names it."""
    if same := [it.name for it in known if (it.kind, it.address) == (kind, address)]:
        return same[0]
    names = (kind if number == 1 else f"{kind}-{number}" for number in count(1))
    return next(name for name in names if all(it.name != name for it in known))
