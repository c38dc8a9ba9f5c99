"""What one server process holds."""

import threading
import time
from dataclasses import dataclass
from pathlib import Path

from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Catalog
from tunehelm.engine import Engine
from tunehelm.errors import MissingDataError, NotReadyError
from tunehelm.library import Library
from tunehelm.methods import METHODS
from tunehelm.mixing import remote
from tunehelm.mixing.request import Request
from tunehelm.mixing.suggestions import Suggestions
from tunehelm.services.overview import Overview
from tunehelm.services.streaming import Streams
from tunehelm.web import rates
from tunehelm.web.address import Address
from tunehelm.web.hub import Shared
from tunehelm.web.metrics import ALONE, Metrics, as_text
from tunehelm.web.worker import FAILED, Job

FIRST_FIT_SECONDS = 120
NEW_SEED_SECONDS = 30
# Each holds a thread, and other routes need some.
MOST_WAITING_REQUESTS = 16
# A count that took over a tenth of a second is kept twenty times as long as it took.
QUICK_SECONDS, KEPT_PER_SECOND = 0.1, 20


@dataclass(frozen=True)
class Settings:
    method: str = "default"  # of requests that name none
    rate_limit: float = rates.PER_SECOND
    music_folders: tuple[Path, ...] = ()  # where a path that is sent with a track may lead
    refresh_minutes: float = 0  # between rescans and syncs; 0 for none
    workers: int = 1  # processes that answer requests


class Serving:
    def __init__(
        self,
        library: Library,
        address: Address,
        settings: Settings,
        hub: Shared,
        number: int = ALONE,
    ) -> None:
        self._hub, self._number = hub, number
        self.library, self.address, self.settings = library, address, settings
        # A cookie belongs to a host and not to a port, so two servers need two names.
        self.cookie = f"tunehelm-{address.port}"
        self.metrics = Metrics()
        self.streams = Streams(library.home / "cache" / "audio", library.download)
        self.worker, self.receiver = hub.worker, hub.receiver
        self._waiting = threading.Semaphore(MOST_WAITING_REQUESTS)
        self._suggestions: Suggestions | None = None
        self._counting = threading.Lock()
        self._overview: Overview | None = None
        self._recount_at = 0.0

    def data(self, method: str | None = None) -> Dataset:
        """The library as this method's model has it, or any. Only a first fit is waited for."""
        if method is None:
            usual = self.settings.method
            method = next(filter(self.library.has_model, [usual, *METHODS]), usual)
        try:
            return self.library.engine(method).method.data
        except NotReadyError:
            return self._fit_first(method).method.data

    def catalog(self, method: str | None = None) -> Catalog:
        return self.data(method).catalog

    def catalog_for(self, request: Request) -> Catalog:
        """If a seed was imported a moment ago, no model can answer until it has been taken in."""
        catalog = self.catalog(request.method)
        unknown = [seed for seed in request.seeds if catalog.ids.find(seed) is None]
        if unknown and self.library.holds_any(unknown):
            self.catch_up(NEW_SEED_SECONDS, request.method)
            return self.catalog(request.method)
        return catalog

    def music_folders(self) -> list[Path]:
        return [*self.settings.music_folders, *self.library.music_folders()]

    def suggestions(self) -> Suggestions:
        data, held = self.data(), self._suggestions
        if held is None or held.data is not data:
            held = self._suggestions = Suggestions(data)
        return held

    def catch_up(self, seconds: float, method: str | None = None) -> bool:
        """Whether the model holds all that was written, after waiting that long at most."""
        method = method or self.settings.method
        if not (seconds and self.library.has_model(method)):
            return False
        if self.library.is_in_use(method):
            return True
        return self._refresh(method, seconds).state == "done" or self.library.is_in_use(method)

    def metrics_text(self) -> bytes:
        return as_text(self._hub.exchange(self._number, self.metrics.collect()))

    def overview(self) -> Overview:
        """Pages poll for it, so one that is slow to count is kept for a while."""
        with self._counting:
            started = time.monotonic()
            if self._overview is None or started > self._recount_at:
                self._overview = self.library.status()
                seconds = time.monotonic() - started
                self._recount_at = started + KEPT_PER_SECOND * seconds * (seconds > QUICK_SECONDS)
            return self._overview

    def _fit_first(self, method: str) -> Engine:
        if method != self.settings.method and not remote.is_trusted():
            raise MissingDataError(f"No {method} model has been trained. Ask the server's owner.")
        job = self._refresh(method, FIRST_FIT_SECONDS)
        if job.error:
            raise MissingDataError(job.error if remote.is_trusted() else FAILED)
        return self.library.engine(method)

    def _refresh(self, method: str, seconds: float) -> Job:
        if not self._waiting.acquire(blocking=False):
            return self.worker.refresh(method, 0)
        try:
            return self.worker.refresh(method, seconds)
        finally:
            self._waiting.release()
