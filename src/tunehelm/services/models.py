"""The trained methods of one home, kept in step with its store."""

import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from weakref import ref

from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.lately import Ban, Lately
from tunehelm.catalog.records import Standing
from tunehelm.engine import Engine
from tunehelm.errors import EmptyLibraryError, MissingDataError, NotReadyError
from tunehelm.methods import METHODS, method_class
from tunehelm.mixing.request import TrainRequest
from tunehelm.progress import Progress, silent
from tunehelm.services.home import Home
from tunehelm.services.models_age import is_large, is_outgrown, sizes_of
from tunehelm.services.models_shelf import Model, Origin, Shelf
from tunehelm.services.personal import bans_of, lately_of
from tunehelm.store.lately import has_track, read_withdrawn

log = logging.getLogger(__name__)


class Models:
    def __init__(self, home: Home, progress: Progress = silent) -> None:
        self._home = home
        self._progress = progress
        self.waits = True  # whether a query may stop to train, or to lay over
        self._last_told = "", ""  # the method and revision of the latest model said to lag
        self._warm: dict[str, Model] = {}
        self._withdrawn: dict[str, tuple[ref[Engine], str, tuple[int, ...]]] = {}
        # By method and revision, so that a batch does not repeat a failed fit on every line.
        self._refusals: dict[tuple[str, str], MissingDataError] = {}

    def train(self, request: TrainRequest) -> Engine:
        shelf = self._shelf(request.method)
        self._require_tracks()
        with shelf.training():
            model = self._warm[request.method] = self._fit(shelf, request)
        return model.engine

    def engine(self, method: str, seeds: Sequence[str] = ()) -> Engine:
        """The method's engine for the store as it is now, fitted first if there is none.

        A large one stays as it is until `refresh`, unless it lacks one of these `seeds`.
        """
        store = self._home.store()
        revision = store.revision() if self.waits else ""  # a server asks twice in each request
        model = self._current(method)
        if self.waits and not (model and self._will_do(model, revision, seeds)):
            shelf = self._shelf(method)
            model = self._caught_up(shelf) or self._first_fit(shelf, method, revision)
            self._warm[method] = model
        if model is None:
            self._require_tracks()
            raise NotReadyError(method)
        return model.engine

    def data(self) -> Dataset:
        """The library as a model holds it, which is quickest, or else from the store."""
        if self._current("default"):
            return self.engine("default").method.data
        store = self._home.store()
        for model in filter(None, map(self._current, METHODS)):
            if model.origin.revision == store.revision():
                return model.engine.method.data
        return store.dataset()[0]

    def lately(self, listener: str | None, engine: Engine) -> Lately:
        lately = lately_of(self._home.store(), engine.method.data, listener)
        return replace(lately, withdrawn=self.withdrawn(engine))

    def withdrawn(self, engine: Engine) -> tuple[int, ...]:
        """What has become unavailable while the engine waits to be laid over the store."""
        store, model = self._home.store(), self._warm.get(engine.name)
        revision = store.revision()
        if model and model.engine is engine and model.origin.revision == revision:
            return ()
        seen = self._withdrawn.get(engine.name)
        if not (seen and seen[0]() is engine and seen[1] == revision):
            catalog = engine.method.data.catalog
            rows = read_withdrawn(store.fetch, catalog.ids)
            news = tuple(row for row in rows if catalog.standing[row] > Standing.WITHDRAWN)
            seen = self._withdrawn[engine.name] = ref(engine), revision, news
        return seen[2]

    def bans(self, listener: str | None, engine: Engine) -> tuple[Ban, ...]:
        return tuple(bans_of(self._home.store(), engine.method.data, listener))

    def is_due(self, method: str) -> bool:
        """Whether `refresh` has work to do."""
        if not self._home.has_store:
            return False
        store, model = self._home.store(), self._current(method)
        if model is None:
            return self._has_tracks()
        return model.origin.revision != store.revision() or is_outgrown(model, store, {})

    def refresh(self, method: str) -> None:
        """Fit the method, lay it over the store's changes, or train it again: whichever is due."""
        shelf = self._shelf(method)
        if self._caught_up(shelf):
            self.retrain_if_outgrown(method, {})
        else:
            self._first_fit(shelf, method, self._home.store().revision())

    def retrain_if_outgrown(self, method: str, added: Mapping[str, int]) -> None:
        model = self._current(method)
        if not (self.waits and model and is_outgrown(model, self._home.store(), added)):
            return
        shelf = self._shelf(method)
        with shelf.training():
            latest = self._current(method)
            # Another command may have trained it while this one waited.
            if latest is None or latest.origin.trained_at == model.origin.trained_at:
                request = TrainRequest(method=method, seed=model.engine.seed)
                self._warm[method] = self._fit(shelf, request)

    def _will_do(self, model: Model, revision: str, seeds: Sequence[str]) -> bool:
        if model.origin.revision == revision:
            return True
        ids, fetch = model.engine.method.data.catalog.ids, self._home.store().fetch
        if not is_large(model) or any(
            ids.find(it) is None and has_track(fetch, it) for it in seeds
        ):
            return False
        if (news := (model.engine.name, revision)) != self._last_told:
            self._last_told = news
            log.warning("The library has changed. To add that to the model, run: tunehelm refresh")
        return True

    def _current(self, method: str) -> Model | None:
        shelf, model = self._shelf(method), self._warm.get(method)
        name = shelf.current_name()
        if model is None or model.name != name:
            # While one is swapped in, the old one serves. A forgotten one must not.
            model = shelf.load() or (model if name and not self.waits else None)
        if model:
            self._warm[method] = model
        return model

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
            origin = replace(model.origin, revision=revision, sizes=sizes_of(data))
            try:
                return shelf.publish(engine, origin)
            except OSError as error:
                log.warning("The updated model is in use, but could not be saved: %s", error)
                return Model(model.name, engine, origin)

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
        sizes = sizes_of(data)
        with shelf.changing():
            return shelf.publish(engine, Origin(revision, revision, time.time(), sizes, sizes))

    def _has_tracks(self) -> bool:
        named = f"SELECT 1 FROM mentions WHERE standing >= {Standing.HEARD:d} LIMIT 1"
        return bool(self._home.store().fetch(named))

    def _require_tracks(self) -> None:
        if not self._has_tracks():
            raise EmptyLibraryError(
                f"The library in {self._home.path} has no named tracks. "
                "Import a music folder, or a table with track_id, title and artist: "
                "tunehelm import PATH. For a music server, run tunehelm connect and then sync."
            )
