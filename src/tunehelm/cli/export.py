"""`tunehelm export`."""

from pathlib import Path
from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import Column, show, show_json, show_table

EPILOG = options.examples("tunehelm export my-history", "tunehelm import my-history --home ~/other")


def run(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is created if need be.")],
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Write all tracks, listens, counts, ratings and playlists as CSV that `import` reads."""
    with options.open_library(context, home) as library:
        exported = library.export(folder)
    if as_json:
        show_json(exported.model_dump(mode="json"))
    else:
        show(f"Wrote to {exported.folder}:")
        rows = [[name, f"{count:,}"] for name, count in exported.rows.items()]
        show_table([Column("File"), Column("Rows", numeric=True)], rows)
