"""From the name in a request to a listener."""

from collections.abc import Callable, Collection, Iterable
from itertools import product

import numpy as np

from tunehelm.catalog.dataset import NOBODY, OWNER, Dataset
from tunehelm.errors import InputError
from tunehelm.mixing import remote
from tunehelm.mixing.lookup import closest, did_you_mean

_SHOWN = 10


def find_listener(
    data: Dataset,
    name: str | None,
    *,
    may_be_new: bool = False,
    stored_names: Callable[[], Iterable[str]] = tuple,
) -> int:
    """The listener's row, or NOBODY for an owner or a new listener of whom nothing is known.

    stored_names: further listeners to suggest, such as those who have only a token.
    """
    name, listeners = (name or "").strip() or OWNER, data.listeners
    if name.casefold() == OWNER:
        with_history = np.flatnonzero(data.heard.tracks.lengths)
        if len(with_history) == 1 and remote.may_be_owner(listeners[with_history[0]]):
            return int(with_history[0])
        name, may_be_new = OWNER, True
    row = listeners.find(name)
    if row is None and name == OWNER:  # most requests, so the names are not all decoded
        spellings = map("".join, product(*zip(OWNER, OWNER.upper(), strict=True)))
        row = min((it for it in map(listeners.find, spellings) if it is not None), default=None)
    elif row is None and not may_be_new:
        key = name.casefold()
        row = next((row for row, known in enumerate(listeners) if known.casefold() == key), None)
    if row is None and not may_be_new:
        advice = _known_listeners({*listeners, *stored_names()}, name)
        raise InputError(f"No listener is named {name!r}. {advice}".strip())
    return NOBODY if row is None else row


def unused_listeners(data: Dataset) -> list[str]:
    """A note for a request that names nobody, if there are others whom it could name."""
    if not (remote.is_trusted() and data.heard.tracks.lengths.any()):
        return []
    advice = _known_listeners(list(data.listeners), OWNER)
    return [f"No history is used, since --listener names nobody. {advice}"]


def _known_listeners(listeners: Collection[str], name: str) -> str:
    if not remote.is_trusted():
        return ""
    if not listeners:
        return "The library has no listening history. Import theirs, or name no listener."
    names = sorted(listeners)
    if len(names) <= _SHOWN:
        return f"Use one of: {', '.join(names)}."
    close = closest(name.casefold(), map(str.casefold, names))
    examples = f"There are {len(names):,}, such as {', '.join(names[:_SHOWN])}."
    return did_you_mean((names[row] for _, row in close), examples)
