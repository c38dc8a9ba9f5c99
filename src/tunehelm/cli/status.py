"""`tunehelm status`."""

import typer

from tunehelm.cli import options
from tunehelm.cli.dates import local_time
from tunehelm.cli.terminal import Column, show, show_json, show_table

EPILOG = options.examples("tunehelm status", "tunehelm status --json")

_ALWAYS = ("tracks", "playable", "analyzed", "plays", "skips", "playlists", "listeners")
_IF_ANY = ("unavailable", "placeholders", "doubtful")


def run(
    context: typer.Context, home: options.HomeOption = None, as_json: options.JsonOption = False
) -> None:
    """Show what has been imported and trained, and what to do next."""
    with options.open_library(context, home) as library:
        status = library.status()
    if as_json:
        show_json(status.model_dump(mode="json"))
        return
    show(f"Home: {status.home}")
    shown = [*_ALWAYS, *(name for name in _IF_ANY if getattr(status, name))]
    counts = [[name.capitalize(), f"{getattr(status, name):,}"] for name in shown]
    show_table([Column(""), Column("", numeric=True)], counts)
    if status.matched is not None:
        # Rounded down, so that 100% means all.
        show(f"Matched: {int(1000 * status.matched) / 1000:.1%} of plays reach a playable track.")
    for model in status.models:
        show(
            f"Model: {model.method}, trained {local_time(model.trained_at)} with seed {model.seed}"
        )
    for note in status.notes:
        show(note)
