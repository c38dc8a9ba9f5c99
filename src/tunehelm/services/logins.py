"""Finding a listener's login, what it can play, and opening it."""

import os
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np

from tunehelm.catalog.arrays import Bools, Keys
from tunehelm.catalog.dataset import OWNER
from tunehelm.errors import InputError, MissingDataError
from tunehelm.players import KINDS, PLAYERS, service_class
from tunehelm.players.protocol import LoginError, Service
from tunehelm.store import Store
from tunehelm.store.logins import Login, read_logins, read_offered
from tunehelm.store.secrets import read_secrets


def listener_name(listener: str | None) -> str:
    name = (listener or "").strip()
    return OWNER if name.casefold() in ("", OWNER) else name


def matching_logins(store: Store, player: str | None, listener: str | None) -> list[Login]:
    """player: a server's name, its label or its kind. None stands for any, as it does for who."""
    logins = read_logins(store.fetch)
    if listener is not None:
        whose = listener_name(listener).casefold()
        logins = [it for it in logins if it.listener.casefold() == whose]
    if player is None:
        return logins
    asked = player.strip().casefold()
    named = [it for it in logins if it.name in (asked, f"{it.kind}-{asked}")]
    return named or [it for it in logins if it.kind == asked]


def find_login(store: Store, player: str, listener: str | None) -> Login:
    """With no listener it is the owner's. Nobody acts through another's login."""
    name = listener_name(listener)
    found = matching_logins(store, player, name)
    if len(found) > 1:
        choices = ", ".join(it.name for it in found)
        raise InputError(f"{player!r} may be any of: {choices}. Name one.")
    if not found:
        own = ", ".join(it.name for it in matching_logins(store, None, name))
        whose = "" if name == OWNER else f" --listener {name}"
        kind = player if player in KINDS else "KIND"
        advice = f"Use one of: {own}" if own else f"Add it: tunehelm connect {kind} URL{whose}"
        if name == OWNER and (others := matching_logins(store, player, None)):
            advice = f"To act for {others[0].listener}, give that name as --listener. {advice}"
        raise MissingDataError(f"There is no connection {player!r} for {name}. {advice}")
    return found[0]


def offered(store: Store, login: Login) -> list[tuple[str, str]]:
    """Our id and the server's, for each track that the login can play."""
    if login.kind not in PLAYERS:
        raise InputError(f"{login.name} gives only listens. Name one of: {', '.join(PLAYERS)}.")
    if not (pairs := read_offered(store.fetch, login)):
        raise MissingDataError(f"No track of {login.name} is known yet. Run: tunehelm sync")
    return pairs


def playable_on(store: Store, ids: Keys, listener: str | None, player: str) -> Bools:
    """For each of a model's tracks, whether the listener's login can play it."""
    rows = (ids.find(id_) for id_, _ in offered(store, find_login(store, player, listener)))
    playable = np.zeros(len(ids), bool)
    playable[[row for row in rows if row is not None]] = True
    return playable


@contextmanager
def opened(store: Store, login: Login) -> Iterator[Service]:
    with closing(service_class(login.kind)(login.address, login.user)) as service:
        if login.secret_variable:
            service.log_in(secret_in(login.secret_variable))
        elif (kept := read_secrets(store.path.parent).get(login.secret_key)) is not None:
            service.resume(kept)
        else:
            command = connect_command(login.kind, login.address, login.user, login.listener)
            raise LoginError(
                f"The {service.secret_name} for {login.name} is not in this home, as after a "
                f"restore. Give it again: {command}"
            )
        yield service


def connect_command(kind: str, address: str, user: str, listener: str) -> str:
    words = ["tunehelm", "connect", kind, *filter(None, [address])]
    words += ["--user", user] if user else []
    return shlex.join(words + ([] if listener == OWNER else ["--listener", listener]))


def secret_in(variable: str) -> str:
    if not (secret := os.environ.get(variable)):
        # The name is not repeated, in case the secret itself was given in its place.
        raise LoginError("The variable that --password-env named is not set. Set it first.")
    return secret
