"""The trained methods of one home, kept in step with its store."""

import logging
import time
from dataclasses import replace

from tunehelm.engine import Engine
from tunehelm.errors import EmptyLibraryError, MissingDataError
from tunehelm.methods import method_class
from tunehelm.mixing.request import TrainRequest
from tunehelm.progress import Progress, silent
from tunehelm.services.home import Home
from tunehelm.services.models_shelf import Model, Origin, Shelf

log = logging.getLogger(__name__)


class Models:
    def __init__(self, home: Home, progress: Progress = silent) -> None:
        self._home = home
        self._progress = progress
        self._warm: dict[str, Model] = {}
        # By method and revision, so that a batch does not repeat a failed fit on every line.
        self._refusals: dict[tuple[str, str], MissingDataError] = {}

    def train(self, request: TrainRequest) -> Engine:
        shelf = self._shelf(request.method)
        self._require_tracks()
        with shelf.training():
            model = self._warm[request.method] = self._fit(shelf, request)
        return model.engine

    def engine(self, method: str) -> Engine:
        """The method's engine for the store as it is now, fitted first if there is none."""
        shelf, model = self._shelf(method), self._warm.get(method)
        revision = self._home.store().revision()
        if model is None or model.name != shelf.current_name():
            model = shelf.load()
        if model is None or model.origin.revision != revision:
            model = self._caught_up(shelf) or self._first_fit(shelf, method, revision)
        self._warm[method] = model
        return model.engine

    def _shelf(self, method: str) -> Shelf:
        method_class(method)  # only a known name may become a path
        return Shelf(self._home.models / method)

    def _caught_up(self, shelf: Shelf) -> Model | None:
        """The current model with the store's changes laid over it, if there is a sound one."""
        if shelf.current_name() is None:
            return None
        with shelf.changing():
            model = shelf.load()
            if model is None or model.origin.revision == self._home.store().revision():
                return model
            self._progress("Adding what is new to the model", 0)
            data, revision = self._home.store().dataset()
            engine = model.engine.laid_over(data)
            return shelf.publish(engine, replace(model.origin, revision=revision))

    def _first_fit(self, shelf: Shelf, method: str, revision: str) -> Model:
        if refusal := self._refusals.get((method, revision)):
            raise refusal.with_traceback(None)
        self._require_tracks()
        if shelf.current_name() is None:
            log.warning("There is no %s model yet. Training one now; later runs reuse it.", method)
        else:
            log.warning("The %s model is damaged or from another version. Training again.", method)
        try:
            with shelf.training():
                # Another command may have trained it while this one waited.
                return self._caught_up(shelf) or self._fit(shelf, TrainRequest(method=method))
        except MissingDataError as refusal:
            self._refusals[method, revision] = refusal
            raise

    def _fit(self, shelf: Shelf, request: TrainRequest) -> Model:
        self._progress("Reading the library", 0)
        data, revision = self._home.store().dataset()
        engine = Engine.fit(data, request.method, seed=request.seed, progress=self._progress)
        with shelf.changing():
            return shelf.publish(engine, Origin(revision, revision, time.time()))

    def _require_tracks(self) -> None:
        from tunehelm.services.status import library_status  # loads SQLAlchemy

        if not library_status(self._home.store()).tracks:
            raise EmptyLibraryError(
                f"The library in {self._home.path} has no named tracks. "
                "Import a table with track_id, title and artist: tunehelm import tracks.csv"
            )
