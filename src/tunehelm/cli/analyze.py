"""`tunehelm analyze`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.catalog.sounds import Fault
from tunehelm.cli import options
from tunehelm.cli.terminal import show, show_json, tell
from tunehelm.errors import InputError

if TYPE_CHECKING:
    from tunehelm.services.analysis import AnalysisProgress, AnalysisSummary

EPILOG = options.examples("tunehelm analyze", "tunehelm analyze --workers 1")

LISTED = 5  # files shown for each fault
REPORTS = 20  # lines of progress, where there is no terminal
MEANINGS = {
    Fault.DAMAGED: "Damaged, and analysed from what decodes",
    Fault.SILENT: "Silent, and left out of mixes",
    Fault.UNDECODABLE: "Not decodable, and left out of mixes",
    Fault.PROTECTED: "Copy-protected, and left out of mixes",
    Fault.CRASHED: "Crashed the decoder, and left out of mixes",
    Fault.TIMED_OUT: "Timed out (--retry tries again, and --time-limit allows longer)",
    Fault.MISSING: "Missing, and tried again next time",
    Fault.UNREADABLE: "Unreadable, and tried again next time",
}


def run(
    context: typer.Context,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many processes. By default one for each core."),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For one track. By default 30.")
    ] = None,
    retry: Annotated[
        bool, typer.Option("--retry", help="Also try the files that had a fault before.")
    ] = False,
    ray: options.RayOption = None,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Listen to the tracks that have files. Stop it at any time: the next run carries on."""
    try:
        with (
            options.open_library(context, home) as library,
            options.stdout_for_results(),
            _watching() as watch,
        ):
            summary = library.analyze(
                workers=workers, time_limit=time_limit, retry=retry, watch=watch, ray=ray
            )
    except KeyboardInterrupt:
        tell("Stopped. What was analysed is kept, and `tunehelm analyze` carries on from there.")
        raise
    if as_json:
        show_json(summary.model_dump(mode="json"))
    else:
        _show_summary(summary)
    if summary.failed and not (summary.analyzed or summary.known):
        raise InputError("No file could be analysed. Check that the music's disk is there.")


@contextmanager
def _watching() -> Iterator[Callable[["AnalysisProgress"], None]]:
    if not sys.stderr.isatty():
        yield _tell_progress
        return
    from rich import progress
    from rich.console import Console

    columns = progress.SpinnerColumn(), progress.BarColumn(), "{task.description}"
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Looking for what is new", total=None)

        def draw(now: "AnalysisProgress") -> None:
            bar.update(task, completed=now.done, total=now.total, description=_worded(now))
            if now.done == now.total:
                bar.stop()  # training may follow, with a bar of its own

        yield draw


def _tell_progress(now: "AnalysisProgress") -> None:
    if now.done < now.total and now.done % max(now.total // REPORTS, REPORTS) == 0:
        tell(_worded(now))


def _worded(now: "AnalysisProgress") -> str:
    left = f", {timedelta(seconds=round(now.seconds_left))} left" if now.seconds_left else ""
    return f"Analysing: {now.done:,} of {now.total:,}{left}"


def _show_summary(summary: "AnalysisSummary") -> None:
    if not (summary.analyzed or summary.known or summary.failed):
        show("No track has a file to analyse. Import a music folder: tunehelm import ~/Music")
        return
    show(
        f"Analysed {summary.analyzed:,} in {summary.seconds:.1f} s. "
        f"Already analysed: {summary.known:,}. Failed: {summary.failed:,}."
    )
    for fault, count in summary.faults.items():
        show(f"{MEANINGS[fault]}: {count:,}")
        for problem in [it for it in summary.problems if it.fault == fault][:LISTED]:
            at = f" at {timedelta(seconds=problem.start_ms // 1000)}" if problem.start_ms else ""
            show(f"  {problem.path}{at}" + (f" ({problem.detail})" if problem.detail else ""))
        if count > LISTED:
            show(f"  and {count - LISTED:,} more, which --json lists")
