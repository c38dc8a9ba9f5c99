"""One seed under three steerings, from a simulated library in a home that is thrown away."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tunehelm.engine import Engine
from tunehelm.measures.metrics import adjacent_cosine, known_mean
from tunehelm.mixing.picks import describe
from tunehelm.mixing.request import Pick, TrainRequest
from tunehelm.model.sound_space import sound_directions
from tunehelm.progress import Progress, silent
from tunehelm.services.demo_library import write_library
from tunehelm.services.home import Home
from tunehelm.services.importing import import_paths
from tunehelm.services.models import Models
from tunehelm.services.status import Status, library_status

SLIDERS = ("popular", "recent", "smooth")
LENGTH = 8


@dataclass(frozen=True)
class MeasuredMix:
    tracks: list[Pick]
    popularity: float
    year: float
    smoothness: float  # the mean acoustic cosine of neighbouring tracks


@dataclass(frozen=True)
class Demo:
    library: Status
    seed: Pick
    unsteered: MeasuredMix
    steered: dict[str, MeasuredMix]  # by the one slider that is at 1


def run_demo(method: str = "default", progress: Progress = silent) -> Demo:
    # Windows cannot remove a model that is still mapped.
    with (
        TemporaryDirectory(prefix="tunehelm-demo-", ignore_cleanup_errors=True) as folder,
        closing(Home(Path(folder) / "home")) as home,
    ):
        store = home.store(create=True)
        import_paths(
            store, write_library(Path(folder), np.random.default_rng(0)), progress=progress
        )
        engine = Models(home, progress).train(TrainRequest(method=method))
        data = engine.method.data
        seed = describe(data.catalog, int(data.occurrences.argmax()), 0, "")
        steered = {slider: _measured(engine, seed, {slider: 1}) for slider in SLIDERS}
        return Demo(library_status(store), seed, _measured(engine, seed, {}), steered)


def _measured(engine: Engine, seed: Pick, steer: dict[str, float]) -> MeasuredMix:
    catalog = engine.method.data.catalog
    tracks = engine.mix(seed.id, length=LENGTH, steer=steer, seed=0).tracks
    rows = np.array([catalog.ids.find(track.id) for track in tracks])
    return MeasuredMix(
        tracks,
        popularity=known_mean(catalog.number("popularity")[rows]),
        year=known_mean(catalog.number("year")[rows]),
        smoothness=adjacent_cosine(sound_directions(engine.method.data)[rows]),
    )
