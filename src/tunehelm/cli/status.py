"""`tunehelm status`."""

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import Bars, Column, show, show_json, show_table

EPILOG = options.examples("tunehelm status", "tunehelm status --json")


def run(
    context: typer.Context, home: options.HomeOption = None, as_json: options.JsonOption = False
) -> None:
    """Show what has been imported and trained, and what to do next."""
    with options.open_library(context, home, Bars()) as library:
        status = library.status()
    if as_json:
        show_json(status.model_dump(mode="json"))
        return
    show(f"Home: {status.home}")
    counts = [[name.capitalize(), f"{count:,}"] for name, count in status if type(count) is int]
    show_table([Column(""), Column("", numeric=True)], counts)
    for model in status.models:
        trained = f"{model.trained_at.astimezone():%Y-%m-%d %H:%M}"
        show(f"Model: {model.method}, trained {trained} with seed {model.seed}")
    for note in status.notes:
        show(note)
