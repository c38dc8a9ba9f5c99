"""`tunehelm sync`."""

from dataclasses import astuple
from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.catalog.batch import Count
from tunehelm.cli import options
from tunehelm.cli.terminal import Column, show, show_json, show_table, tell

if TYPE_CHECKING:
    from tunehelm.services.syncing import Synced

EPILOG = options.examples("tunehelm sync", "tunehelm sync jellyfin --listener bo")


def run(
    context: typer.Context,
    player: Annotated[
        str | None, typer.Argument(metavar="NAME", help="One connection. By default, all.")
    ] = None,
    listener: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose logins. By default, everyone's.")
    ] = None,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Bring in tracks, playlists, ratings and plays from what is connected."""
    with options.open_library(context, home) as library:
        summary = library.sync(player, listener=listener)
    if as_json:
        show_json(summary.model_dump(mode="json"))
    for synced in summary.connections:
        if synced.error:
            tell(f"Error: {synced.name} for {synced.listener} did not sync. {synced.error}")
        elif not as_json:
            _show(synced)
    if any(synced.error for synced in summary.connections):
        raise typer.Exit(2)


def _show(synced: "Synced") -> None:
    show(f"{synced.name}, for {synced.listener}")
    rows = [
        [
            kind.capitalize(),
            *(f"{number:,}" for number in astuple(synced.counts.get(kind, Count()))),
            f"{synced.removed[kind]:,}" if kind in synced.removed else "",
        ]
        for kind in {**synced.counts, **synced.removed}
    ]
    headers = ("Added", "Updated", "Already known", "Gone")
    show_table([Column(""), *(Column(header, numeric=True) for header in headers)], rows)
    for note in synced.notes:
        show(f"Note: {note}")
