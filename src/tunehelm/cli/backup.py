"""`tunehelm backup`."""

from pathlib import Path
from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import show, show_json

EPILOG = options.examples("tunehelm backup", "tunehelm backup /mnt/spare/tunehelm.zip")


def run(
    context: typer.Context,
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE", help="Or a folder, for a file named after the time. By default here."
        ),
    ] = None,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Write the library and its models to one file. It is safe while the server runs."""
    with options.open_library(context, home) as library:
        backup = library.backup(path or ".")
    if as_json:
        show_json(backup.model_dump(mode="json"))
    else:
        show(f"Wrote and checked {backup.path} ({backup.bytes / 1e6:,.2f} MB).")
        show("It holds every listener's history, and no passwords or music files.")
