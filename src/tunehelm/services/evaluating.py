"""A store's content, split for an evaluation."""

from os import PathLike
from typing import Any

from tunehelm.errors import InputError
from tunehelm.evaluation import Split, load_split
from tunehelm.store.store import Store


def split_store(store: Store, saved: str | PathLike[str] | None, holdout: dict[str, Any]) -> Split:
    if saved and holdout:
        raise InputError(
            "A saved split already fixes its kind, share and cases. "
            "Leave those out, or make a new split."
        )
    data, _ = store.dataset()
    return load_split(saved, data) if saved else Split.of(data, **holdout)
