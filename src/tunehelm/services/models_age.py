"""Whether a model has fallen far enough behind its library to be trained again."""

import time
from collections.abc import Mapping

from tunehelm.catalog.dataset import DAY_SECONDS, Dataset
from tunehelm.services.models_shelf import Model
from tunehelm.store import Store
from tunehelm.store.lately import any_listens_after

# Smaller changes are laid over the model, which takes seconds where training takes minutes.
GROWTH = 0.1
OLD_SECONDS = 7 * DAY_SECONDS
# Laying over takes as long for a track as for this many listens or playlist entries.
ENTRIES_A_TRACK = 20
MOST_ENTRIES_AT_ONCE = 8_000_000  # about half a minute


def sizes_of(data: Dataset) -> dict[str, int]:
    """How much there is to learn from, under the names that an import's summary uses."""
    sequences = data.sequences
    listens = int(sequences.tracks.lengths[sequences.listeners >= 0].sum())
    return {
        "tracks": len(data.catalog),
        "playlists": int((sequences.listeners < 0).sum()),
        "listens": listens,
        "play counts": len(data.play_counts.tracks),
        "analysed": 0 if data.sounds is None else int((data.sounds.rows >= 0).sum()),
    }


def is_large(model: Model) -> bool:
    """Whether laying it over a change takes too long for a query to wait for."""
    data = model.engine.method.data
    return ENTRIES_A_TRACK * len(data.catalog) + len(data.sequences.times) > MOST_ENTRIES_AT_ONCE


def is_outgrown(model: Model, store: Store, added: Mapping[str, int]) -> bool:
    """added: what has arrived that the model has not been laid over yet."""
    origin = model.origin
    for kind, trained in origin.trained_sizes.items():
        if abs(origin.sizes[kind] + added.get(kind, 0) - trained) > GROWTH * trained:
            return True
    return time.time() - origin.trained_at > OLD_SECONDS and (
        origin.trained_revision != store.revision()
        or any_listens_after(store.fetch, origin.trained_at)
    )
