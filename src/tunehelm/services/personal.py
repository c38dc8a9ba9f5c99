"""What is read from the store about the listener, at each query."""

from dataclasses import replace
from functools import partial

import numpy as np

from tunehelm.catalog.dataset import NOBODY, OWNER, Dataset
from tunehelm.catalog.lately import Ban, Lately
from tunehelm.mixing.listeners import find_listener
from tunehelm.services.logins import listener_name, playable_on
from tunehelm.store import Store
from tunehelm.store.lately import read_bans, read_lately, read_logged, stored_name


def lately_of(store: Store, data: Dataset, listener: str | None) -> Lately:
    name, row = _identify(store, data, listener)
    heard = data.heard
    known = heard.last_times[heard.span(row)]
    since = np.fmax.reduce(np.append(known, data.skips.by(row).times), initial=0)
    lately = read_lately(store.fetch, name, data.catalog.ids, float(since))
    on_player = partial(playable_on, store, data.catalog.ids, listener)
    logged = partial(read_logged, store.fetch, name, data.catalog.ids)
    bans = tuple(_bans(store, name, listener))
    return replace(lately, bans=bans, playable_on=on_player, logged=logged)


def bans_of(store: Store, data: Dataset, listener: str | None) -> dict[Ban, str]:
    """The bans in force, each with the name under which it is stored."""
    return _bans(store, _identify(store, data, listener)[0], listener)


def name_in_store(store: Store, data: Dataset, listener: str | None) -> str:
    return _identify(store, data, listener)[0]


def _identify(store: Store, data: Dataset, listener: str | None) -> tuple[str, int]:
    """The listener's name in the store, and their row in the model."""
    name = listener_name(listener)
    stored = None if name == OWNER else stored_name(store.fetch, name)
    row = find_listener(
        data,
        stored or listener,
        may_be_new=stored is not None,
        stored_names=lambda: (it for (it,) in store.fetch("SELECT name FROM listeners")),
    )
    return (stored or OWNER) if row == NOBODY else data.listeners[row], row


def _bans(store: Store, name: str, asked_as: str | None) -> dict[Ban, str]:
    # The owner may have banned things before the history that "me" now stands for arrived.
    names = dict.fromkeys([name, OWNER] if listener_name(asked_as) == OWNER else [name])
    return {ban: name for name in names for ban in read_bans(store.fetch, name)}
