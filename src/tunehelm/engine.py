"""Fit and query with no store."""

from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.lately import Lately
from tunehelm.errors import InputError, MissingDataError
from tunehelm.methods import method_class
from tunehelm.mixing.method import Fitting, Method
from tunehelm.mixing.mixer import make_mix, rank_next
from tunehelm.mixing.queries import Queries
from tunehelm.mixing.request import (
    Daily,
    DailyRequest,
    Mix,
    MixRequest,
    NextRequest,
    Request,
    SimilarRequest,
)
from tunehelm.mixing.similar import find_similar
from tunehelm.model.folder import load_folder, read_about, save_folder
from tunehelm.model.small_arrays import for_small_arrays
from tunehelm.progress import Progress, silent


@dataclass(frozen=True)
class Engine(Queries):
    """One fitted method, with the library that it answers from."""

    name: str
    method: Method = field(repr=False)
    seed: int = 0

    @classmethod
    def fit(
        cls, data: Dataset, method: str = "default", *, seed: int = 0, progress: Progress = silent
    ) -> Self:
        if not len(data.catalog.known):
            raise MissingDataError("There are no named tracks to learn from. Import some first.")
        return cls(method, method_class(method).fit(data, Fitting(seed, progress)), seed)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        about = read_about(Path(folder))
        method = load_folder(Path(folder), method_class(about["method"]))
        return cls(about["method"], method, about["seed"])

    def save(self, folder: str | PathLike[str], **about: Any) -> None:
        save_folder(Path(folder), self.method, {"method": self.name, "seed": self.seed, **about})

    def laid_over(self, data: Dataset) -> Self:
        """This engine for a library that has changed since the fit, without training again."""
        return replace(self, method=self.method.laid_over(data, Fitting(self.seed)))

    def answer(self, request: Request, lately: Lately | None = None) -> Mix:
        """lately: what the listener has done, and banned, that this engine does not hold."""
        if "method" in request.model_fields_set and request.method != self.name:
            raise InputError(
                f"This engine was fitted as {self.name!r}. Fit another to use {request.method!r}."
            )
        with for_small_arrays():
            if isinstance(request, NextRequest):
                return rank_next(self.method, request, lately)
            if isinstance(request, SimilarRequest):
                return find_similar(self.method, request, lately)
            assert isinstance(request, MixRequest)
            return make_mix(self.method, request, lately)

    def daily(self, request: DailyRequest, lately: Lately | None = None) -> Daily:
        from tunehelm.mixing.daily import make_daily

        with for_small_arrays():
            return make_daily(self.method, request, lately)
