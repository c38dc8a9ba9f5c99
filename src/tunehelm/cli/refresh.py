"""`tunehelm refresh`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import Bars, show, show_json, tell
from tunehelm.library import Library
from tunehelm.progress import silent

if TYPE_CHECKING:
    from tunehelm.services.steps import Refreshed

EPILOG = options.examples(
    "tunehelm refresh",
    "tunehelm refresh --all",
    "5 * * * * tunehelm refresh --quiet    (in a crontab)",
)


def run(
    context: typer.Context,
    every_mix: Annotated[
        bool, typer.Option("--all", help="Also refresh the saved mixes that are not due.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only what failed.")] = False,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Rescan, sync, analyse, retrain, and refresh the saved mixes that are due. For cron."""
    bars = Bars()
    with bars, Library.open(home or context.obj, progress=silent if quiet else bars) as library:
        refreshed = library.keep_up(every_mix=every_mix)
    report(refreshed, as_json=as_json, quiet=quiet)


def report(refreshed: "Refreshed", *, as_json: bool = False, quiet: bool = False) -> None:
    """Ends the command with status 1 if a step failed."""
    if as_json:
        show_json(refreshed.model_dump())
    elif not quiet:
        for step in refreshed.steps:
            if not step.error:
                show(f"{step.name}: {step.result}.")
            for note in step.notes:
                tell(f"Note: {note}")
        for note in refreshed.notes:
            tell(note)
    for step in refreshed.failed:
        tell(f"Error: {step.name}: {step.error}")
    if refreshed.failed:
        raise typer.Exit(1)
