"""`tunehelm restore`."""

from pathlib import Path
from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import show, show_json
from tunehelm.services.logins import connect_command

EPILOG = options.examples(
    "tunehelm restore tunehelm.zip", "tunehelm restore tunehelm.zip --home ~/trial"
)


def run(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="What `tunehelm backup` wrote.")],
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Replace the library with a backup. What it held is backed up first."""
    with options.open_library(context, home) as library:
        restored = library.restore(path)
    if as_json:
        show_json(restored.model_dump(mode="json"))
        return
    show(f"Restored the library as it was on {restored.made_at.astimezone():%Y-%m-%d at %H:%M}.")
    if restored.kept:
        show(f"What it held before is kept in {restored.kept}")
    if restored.tokens:
        show(f"Tokens that open the server: {restored.tokens:,}. See: tunehelm token --list")
    if restored.reconnect:
        show("A backup holds no passwords. Connect these again:")
    for login in restored.reconnect:
        show(f"  {connect_command(login.kind, login.address, login.user, login.listener)}")
