"""Forgetting a source or a listener, in the store and in the models."""

import logging
import sqlite3
from collections import Counter

from pydantic import BaseModel
from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from tunehelm.catalog.names import fold
from tunehelm.errors import InputError
from tunehelm.mixing.lookup import closest, did_you_mean
from tunehelm.services.connections import erase_unused_secrets
from tunehelm.services.home import Home
from tunehelm.services.models_shelf import Shelf
from tunehelm.store import Store, forgetting
from tunehelm.store.store import StoreError

log = logging.getLogger(__name__)


class Holding(BaseModel):
    """What the store has from a source, of a listener, or from a source of a listener."""

    source: str | None = None
    listener: str | None = None
    counts: dict[str, int]  # rows, by kind: tracks, playlists, listens and so on


class Holdings(BaseModel):
    sources: list[Holding]
    listeners: list[Holding]


def holdings(store: Store) -> Holdings:
    with store.transaction() as connection:
        sources, listeners = forgetting.read_names(connection)
        by_source = {id_: Counter[str]() for id_ in sources}
        by_listener = {id_: Counter[str]() for id_ in listeners}
        for kind, source, listener, rows in forgetting.count_rows(connection):
            by_source[source][kind] += rows
            if listener is not None:
                by_listener[listener][kind] += rows
    return Holdings(
        sources=[Holding(source=name, counts=by_source[id_]) for id_, name in sources.items()],
        listeners=[Holding(listener=it, counts=by_listener[id_]) for id_, it in listeners.items()],
    )


def preview(store: Store, source: str | None, listener: str | None) -> Holding:
    with store.transaction() as connection:
        return _chosen(connection, source, listener)[0]


def forget(home: Home, source: str | None, listener: str | None) -> Holding:
    store = home.store()
    try:
        with forgetting.forgetting(store) as writer:
            gone, source_id, listener_id = _chosen(writer.connection, source, listener)
            if listener_id is not None:
                forgetting.forget_listener(writer, listener_id, source_id)
            elif source_id is not None:
                forgetting.forget_source(writer, source_id)
    except OperationalError as error:
        raise InputError(
            f"Cannot change {store.path}: {error.orig}. Nothing was forgotten. Check that the "
            "disk is writable and has room."
        ) from error
    _delete_models(home)
    erase_unused_secrets(store)
    try:
        store.erase_free_space()
    except (sqlite3.OperationalError, StoreError) as error:
        log.warning("It is forgotten, but old copies may linger in %s: %s.", store.name, error)
    if any(home.backups.glob("*")):
        log.warning("The backups in %s still hold it. Delete them to be rid of it.", home.backups)
    return gone


def _chosen(
    connection: Connection, source: str | None, listener: str | None
) -> tuple[Holding, int | None, int | None]:
    if source is None and listener is None:
        raise InputError("Name a source or a listener to forget. To list them: tunehelm forget")
    sources, listeners = forgetting.read_names(connection)
    source_id = None if source is None else _find("source", source, sources)
    listener_id = None if listener is None else _find("listener", listener, listeners)
    counts = Counter[str]()
    for kind, its_source, its_listener, rows in forgetting.count_rows(connection):
        if source_id in (None, its_source) and (listener_id is None or listener_id == its_listener):
            counts[kind] += rows
    held = Holding(
        source=sources.get(source_id or 0), listener=listeners.get(listener_id or 0), counts=counts
    )
    return held, source_id, listener_id


def _find(kind: str, typed: str, names: dict[int, str]) -> int:
    """A source may be typed as its maker spells it, such as "Last.fm"."""
    key = str.casefold if kind == "listener" else lambda name: fold(name).replace(" ", "")
    exact = [id_ for id_, name in names.items() if name == typed]
    found = exact or [id_ for id_, name in names.items() if key(name) == key(typed)]
    if len(found) == 1:
        return found[0]
    known = list(names.values())
    close = [known[row] for _, row in closest(typed.casefold(), map(str.casefold, known))]
    others = "A listener is named with --listener. " if kind == "source" else ""
    advice = did_you_mean(close, f"{others}To list them: tunehelm forget")
    raise InputError(f"No {kind} is named {typed!r}. {advice}")


def _delete_models(home: Home) -> None:
    """What they have learned cannot be taken out of them. A fit under way is waited for."""
    for folder in home.models.glob("*/"):
        shelf = Shelf(folder)
        with shelf.training(), shelf.changing():
            shelf.clear()
        if any(folder.glob("*/")):  # Windows keeps files that another process has mapped
            log.warning("An old model in %s is still open. Stop the server, and delete it.", folder)
