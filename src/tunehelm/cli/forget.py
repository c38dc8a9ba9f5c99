"""`tunehelm forget`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import Column, show, show_json, show_table, tell
from tunehelm.errors import InputError

if TYPE_CHECKING:
    from tunehelm.services.connections import Connection
    from tunehelm.services.forgetting import Holding, Holdings

EPILOG = options.examples(
    "tunehelm forget",
    "tunehelm forget lastfm",
    "tunehelm forget --listener ann --yes",
    "tunehelm forget spotify --listener ann",
)


def run(
    context: typer.Context,
    source: Annotated[
        str | None, typer.Argument(metavar="SOURCE", help="A source, as listed.")
    ] = None,
    listener: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A listener. With SOURCE, only their history from it."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Remove a source or a listener from the store and the models. With neither, list them."""
    with options.open_library(context, home) as library:
        if source is None and listener is None:
            _list(library.holdings(), as_json)
            return
        if not yes:
            _ask(library.forget(source, listener=listener, dry_run=True), library.connections())
        gone = library.forget(source, listener=listener)
    if as_json:
        show_json(gone.model_dump())
    else:
        show(f"Forgot {_name(gone)}: {_contents(gone)}. The next mix trains a new model.")


def _list(holdings: "Holdings", as_json: bool) -> None:
    if as_json:
        show_json(holdings.model_dump())
        return
    rows = [["source", it.source or "", _contents(it)] for it in holdings.sources]
    rows += [["listener", it.listener or "", _contents(it)] for it in holdings.listeners]
    show_table([Column("Kind"), Column("Name", style="bold"), Column("Holds")], rows)
    show("To remove one: tunehelm forget SOURCE, or tunehelm forget --listener NAME")


def _ask(holding: "Holding", connections: "list[Connection]") -> None:
    tell(f"This removes {_name(holding)}: {_contents(holding)}.")
    if holding.source is None:
        tell("Their bans, saved playlists, radios, tokens and logins go too.")
        tell("Imported playlists stay.")
    whose = [it.listener for it in connections if it.name == holding.source]
    if whose and holding.listener is None:
        tell(f"Its logins go too, for {', '.join(whose)}. To sync it again, connect again.")
    tell("The models are deleted. No music file or export is touched.")
    try:
        agreed = typer.confirm("Forget it for good?", err=True)
    except typer.Abort:  # such as a script with no input
        agreed = False
    if not agreed:
        raise InputError("Nothing was forgotten. Answer y, or pass --yes.")


def _name(holding: "Holding") -> str:
    if holding.listener is None:
        return f"the source {holding.source}"
    if holding.source is None:
        return f"the listener {holding.listener}"
    return f"the history of {holding.listener} from {holding.source}"


def _contents(holding: "Holding") -> str:
    counts = holding.counts.items()
    return (
        ", ".join(f"{rows:,} {kind[:-1] if rows == 1 else kind}" for kind, rows in counts)
        or "nothing"
    )
