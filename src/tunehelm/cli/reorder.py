"""`tunehelm reorder`."""

from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.answering import check_output, deliver
from tunehelm.cli.option_groups import taking

EPILOG = options.examples(
    "tunehelm reorder party.m3u8 -o party-smooth.m3u8",
    'tunehelm reorder "Road Trip" --keep-first',
    "tunehelm reorder t1 t7 t12 t4 --json",
)


@taking(options.Destination, options.Paths)
def run(
    context: typer.Context,
    playlist: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYLIST", help="A playlist file, a stored playlist's name, or track ids."
        ),
    ],
    keep_first: Annotated[
        bool, typer.Option("--keep-first", help="Still open with the first track.")
    ] = False,
    method: options.MethodOption = None,
    home: options.HomeOption = None,
) -> None:
    """Put a list in its smoothest order, keeping every track. Only -o writes a file."""
    given = playlist[0] if len(playlist) == 1 else playlist
    check_output(context)
    with options.open_library(context, home) as library:
        mix = library.reorder(given, keep_first=keep_first, method=method or "default")
        deliver(context, library, mix)
