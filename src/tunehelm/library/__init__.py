"""The public facade. It only delegates."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tunehelm.engine import Engine
from tunehelm.errors import InputError
from tunehelm.library.access import Access
from tunehelm.library.analysis import Analysis
from tunehelm.library.everyday import Everyday
from tunehelm.library.feeds import Feeds
from tunehelm.library.folders import Folders
from tunehelm.library.identity import Identity
from tunehelm.library.keeping import Keeping
from tunehelm.library.listening import Listening
from tunehelm.library.players import Players
from tunehelm.library.sound import Sound
from tunehelm.methods import method_class
from tunehelm.mixing.queries import Lines, Queries, requests_of
from tunehelm.mixing.request import Mix, Request, TrainRequest
from tunehelm.progress import Progress, silent
from tunehelm.services.home import Home

# Services that a query does not need are imported where they are used, to keep its start fast.
if TYPE_CHECKING:
    from tunehelm.evaluation import Plan, Report, Split
    from tunehelm.evaluation.experiment import Candidate
    from tunehelm.services.importing import ImportSummary
    from tunehelm.services.overview import Overview


class Library(
    Everyday,
    Feeds,
    Folders,
    Identity,
    Keeping,
    Analysis,
    Sound,
    Listening,
    Access,
    Players,
    Queries,
):
    """The tracks, playlists, listens and models in one home folder.

    It keeps its models in memory, and follows what other processes import or train.
    """

    @classmethod
    def open(cls, home: str | PathLike[str] | None = None, *, progress: Progress = silent) -> Self:
        """Open `home`: by default TUNEHELM_HOME, or else the user's data folder.

        Nothing is written there until the first import.
        """
        return cls(Home.find(home), progress)

    def import_path(
        self,
        *paths: str | PathLike[str],
        listener: str | None = None,
        columns: Mapping[str, str] | None = None,
        timezone: str | None = None,
    ) -> "ImportSummary":
        """Import files, folders and zips. A model that they outgrow is trained again.

        A damaged file or row is counted in the summary. Only a path that cannot be read at all
        raises, and then nothing is kept.

        listener: whose listens they are, where a file does not say.
        columns: the header of each role that is not recognised, such as `{"title": "Song"}`.
        timezone: of a player that logs local time, such as Europe/Oslo. By default this machine's.
        """
        from tunehelm.services.importing import import_paths

        files = [Path(path) for path in paths]
        summary = self._home.change(
            lambda store: import_paths(
                store,
                files,
                listener=listener,
                columns=columns,
                timezone=timezone,
                progress=self._progress,
            )
        )
        return self._learn_from(summary)

    def import_query(
        self,
        url: str,
        query: str,
        *,
        mark: str | None = None,
        from_start: bool = False,
        listener: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> "ImportSummary":
        """Import the rows of a SELECT from the database at a SQLAlchemy URL, as one table.

        The password is read from TUNEHELM_DATABASE_PASSWORD.

        mark: a rising column. A later call reads only the rows from its last value on.
        from_start: read every row again, whatever the mark.
        """
        from tunehelm.services.importing_query import import_query

        read = partial(import_query, url=url, sql=query, mark=mark, from_start=from_start)
        read = partial(read, listener=listener, columns=columns or {}, progress=self._progress)
        return self._learn_from(self._home.change(read))

    def _learn_from(self, summary: "ImportSummary") -> "ImportSummary":
        added: Counter[str] = Counter()
        for file in summary.files:
            added.update({kind: count.added for kind, count in file.counts.items()})
        self._models.retrain_if_outgrown("default", added)
        return summary

    def train(self, method: str = "default", *, seed: int = 0) -> Engine:
        """Fit a method on everything imported, and answer from it from now on."""
        return self._models.train(TrainRequest(method=method, seed=seed))

    def answer(self, request: Request) -> Mix:
        engine = self._models.engine(request.method, request.seeds)
        return engine.answer(request, self._models.lately(request.listener, engine))

    def batch(
        self, requests: Lines, defaults: Request | None = None, *, ray: str | None = None
    ) -> Iterator[Mix | InputError]:
        """As an engine's. ray: the address of a cluster, which then makes the mixes."""
        if ray is None:
            return super().batch(requests, defaults)
        from tunehelm.services.cluster_batches import answer_on

        return answer_on(ray, self._models, requests_of(requests, defaults), self._answer_or_error)

    def engine(self, method: str = "default") -> Engine:
        """The fitted method that answers now. It knows no bans, and no radio since its fit."""
        return self._models.engine(method)

    def never_wait(self) -> None:
        """Answer from the model that is there, and leave it to `refresh` to bring that up to date.

        With no model at all, a query raises `NotReadyError`.
        """
        self._models.waits = False

    def is_due(self, method: str = "default") -> bool:
        """Whether `refresh` has work to do. This is cheap."""
        return self._models.is_due(method)

    def refresh(self, method: str = "default") -> None:
        """Bring the model up to date: train it if it is missing, outgrown or old."""
        self._models.refresh(method)

    def split(self, saved: str | PathLike[str] | None = None, **holdout: Any) -> "Split":
        """Hold out part of the library (by, share, cases, seed), or load a saved split."""
        from tunehelm.services.evaluating import split_store

        return split_store(self._home.store(), saved, holdout)

    def evaluate(
        self,
        methods: "Iterable[Candidate] | None" = None,
        *,
        split: "Split | None" = None,
        plan: "Plan | None" = None,
        ray: str | None = None,
    ) -> "Report":
        """Compare methods, by default all, on held-out data. The trained models are not touched."""
        from tunehelm.evaluation import evaluate

        return evaluate(split or self.split(), methods, plan, self._progress, ray=ray)

    def status(self) -> "Overview":
        """What has been imported and trained, and what to do next."""
        from tunehelm.services.overview import overview

        return overview(self._home)

    def close(self) -> None:
        self._home.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def fit(
    *tables: Any,
    method: str = "default",
    seed: int = 0,
    columns: Mapping[str, str] | None = None,
    listener: str | None = None,
    progress: Progress = silent,
    **named_tables: Any,
) -> Engine:
    """Fit an engine with no store, from data frames (pandas, Polars, Arrow) or paths.

    For example `fit(tracks=frame, playlists="playlists.parquet")`.
    """
    from tunehelm.services.frames import read_frames

    request = TrainRequest(method=method, seed=seed)
    method_class(request.method)  # a wrong name is refused before the tables are read
    data = read_frames(*tables, columns=columns, listener=listener, **named_tables)
    return Engine.fit(data, request.method, seed=request.seed, progress=progress)
