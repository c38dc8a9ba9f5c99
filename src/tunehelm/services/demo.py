"""One seed under three steerings, from a simulated library in a home that is thrown away."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tunehelm.engine import Engine
from tunehelm.measures.metrics import adjacent_cosine, known_mean
from tunehelm.methods import method_class
from tunehelm.mixing.picks import describe
from tunehelm.mixing.request import Pick, TrainRequest
from tunehelm.model.sound_space import sound_directions
from tunehelm.progress import Progress, silent
from tunehelm.services.analysis import analyze, as_share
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
    home: Path
    library: Status
    seed: Pick
    unsteered: MeasuredMix
    steered: dict[str, MeasuredMix]  # by the one slider that is at 1


@contextmanager
def running_demo(method: str = "default", progress: Progress = silent) -> Iterator[Demo]:
    """The home and its music last until the block ends."""
    request = TrainRequest(method=method)
    method_class(method)  # a wrong name is refused before the music is made
    # Windows cannot remove a model that is still mapped.
    with TemporaryDirectory(prefix="tunehelm-demo-", ignore_cleanup_errors=True) as folder:
        with closing(Home(Path(folder) / "home")) as home:
            store = home.store(create=True)
            paths = write_library(Path(folder), np.random.default_rng(0), progress)
            import_paths(store, paths, progress=progress)
            analyze(store, watch=as_share(progress))
            engine = Models(home, progress).train(request)
            status = library_status(store)
        data = engine.method.data
        seed = describe(data.catalog, int(data.occurrences.argmax()), 0, "")
        steered = {slider: _measured(engine, seed, {slider: 1}) for slider in SLIDERS}
        yield Demo(home.path, status, seed, _measured(engine, seed, {}), steered)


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
