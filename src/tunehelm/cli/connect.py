"""`tunehelm connect`."""

import os
import sys
from getpass import getpass
from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.dates import local_time
from tunehelm.cli.terminal import Column, show, show_json, show_table, tell
from tunehelm.errors import InputError
from tunehelm.players import KINDS

if TYPE_CHECKING:
    from tunehelm.services.connections import Connection

PASSWORD_VARIABLE = "TUNEHELM_PASSWORD"
EPILOG = (
    f"The password or token is prompted for, or read from {PASSWORD_VARIABLE}.\n\n"
    + options.examples(
        "tunehelm connect subsonic https://music.example.org --user ann",
        "tunehelm connect jellyfin http://nas:8096 --user bo --listener bo --leave-out Audiobooks",
        "tunehelm connect plex http://nas:32400",
        "tunehelm connect mpd localhost:6600",
        "tunehelm connect --remove plex",
    )
)


def run(
    context: typer.Context,
    kind: Annotated[
        str | None,
        typer.Argument(
            metavar="KIND", help=f"One of: {', '.join(KINDS)}. With none, list the connections."
        ),
    ] = None,
    address: Annotated[str, typer.Argument(metavar="URL", show_default=False)] = "",
    user: Annotated[str, typer.Option(metavar="NAME", help="The name on the server.")] = "",
    listener: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose login it is. By default, the owner's.")
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(metavar="LIBRARY", help='Do not sync this library. Repeatable; "" for none.'),
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="WORD", help="Tells two servers of one kind apart.")
    ] = None,
    password_env: Annotated[
        str,
        typer.Option(
            metavar="VARIABLE", help="Read the secret from this each time, and save none."
        ),
    ] = "",
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Remove a connection, and its secret.")
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the connections.")] = False,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Test a login to a music server, and save it."""
    if (kind is not None) + list_ + (remove is not None) > 1:
        raise InputError("Give one of: a KIND and its URL, --list, or --remove NAME.")
    with options.open_library(context, home) as library:
        if kind is not None:
            made = library.connect(
                kind.lower(),
                address,
                user=user,
                secret=_ask,
                secret_variable=password_env,
                listener=listener,
                label=label,
                leave_out=leave_out or None,
            )
            said = f"Connected {made.name} for {made.listener}. Next: tunehelm sync"
            if label is None:
                said += _if_moved(made, library.connections())
        elif remove is not None:
            made = library.disconnect(remove, listener=listener)
            said = (
                f"Removed {made.name} for {made.listener}. "
                f"To delete what it brought too: tunehelm forget {made.name}"
            )
        else:
            _list(library.connections(), as_json)
            return
    if as_json:
        show_json(made.model_dump(mode="json"))
    else:
        show(said)


def _if_moved(made: "Connection", connections: "list[Connection]") -> str:
    """Mixes would go on to the old address, and its playlists would be learned twice."""
    whose = (made.kind, made.user, made.listener)
    same = [it for it in connections if (it.kind, it.user, it.listener) == whose and it != made]
    if made.synced or not same:
        return ""
    return (
        f"\nNote: It is a server apart from {same[0].name}, at {same[0].address}. If that one has "
        "only moved, --remove both and connect again: its history and saved mixes carry over."
    )


def _ask(what: str) -> str:
    if secret := os.environ.get(PASSWORD_VARIABLE):
        return secret
    try:
        secret = getpass(f"{what.capitalize()}: ") if sys.stdin.isatty() else input()
    except EOFError:
        secret = ""
    if not (secret := secret.rstrip("\r")):
        raise InputError(f"No {what} was given. Type it at the prompt, or set {PASSWORD_VARIABLE}.")
    return secret


def _list(connections: "list[Connection]", as_json: bool) -> None:
    if as_json:
        show_json({"connections": [it.model_dump(mode="json") for it in connections]})
        return
    if not connections:
        tell("Nothing is connected. Add a server: tunehelm connect subsonic URL --user NAME")
    headers = ("Name", "Listener", "Address", "User", "Left out", "Synced")
    rows = [
        [
            *(it.name, it.listener, it.address, it.user, ", ".join(it.left_out)),
            local_time(it.synced) or "never",
        ]
        for it in connections
    ]
    show_table([Column(header) for header in headers], rows)
