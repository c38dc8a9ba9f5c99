"""Analysing audio."""

from collections.abc import Callable
from threading import Event
from typing import TYPE_CHECKING

from tunehelm.library.base import Base

if TYPE_CHECKING:
    from tunehelm.services.analysis import AnalysisProgress, AnalysisSummary


class Analysis(Base):
    def analyze(
        self,
        *,
        workers: int | None = None,
        time_limit: float | None = None,
        retry: bool = False,
        watch: "Callable[[AnalysisProgress], object] | None" = None,
        stop: Event | None = None,
        ray: str | None = None,
    ) -> "AnalysisSummary":
        """Analyse the audio that has not been, most played first. Results are kept as they come.

        workers: how many processes; by default one for each core.
        time_limit: seconds for one track.
        retry: also try the files that had a fault in an earlier run.
        watch: takes the counts and the time left, in place of the library's `progress`.
        stop: set it, from another thread, to end the run early.
        ray: the address of a cluster, whose workers then take the place of `workers`.
        """
        from tunehelm.services.analysis import analyze, as_share

        summary = analyze(
            self._home.store(),
            workers=workers,
            time_limit=time_limit,
            retry=retry,
            watch=watch or as_share(self._progress),
            stop=stop,
            ray=ray,
        )
        if not summary.left:
            self._models.retrain_if_outgrown("default", {"analysed": summary.analyzed})
        return summary
