"""`tunehelm token`."""

from typing import Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.dates import local_time
from tunehelm.cli.terminal import Column, show, show_json, show_table, tell
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.web.address import last_url, sign_in_link

EPILOG = options.examples(
    "tunehelm token ann",
    "tunehelm token ann --link",
    "tunehelm token backend --service",
    "tunehelm token --list",
    "tunehelm token --revoke ann",
)


def run(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="The listener, who may be new. The owner is: me"),
    ] = None,
    link: Annotated[
        bool, typer.Option("--link", help="Print a link that signs a browser in, for a week.")
    ] = False,
    service: Annotated[
        bool,
        typer.Option("--service", help="For a program that may act for any listener."),
    ] = False,
    list_: Annotated[bool, typer.Option("--list", help="List the tokens in force.")] = False,
    revoke: Annotated[
        str | None,
        typer.Option(metavar="ID|NAME", help="Revoke one token, or all those of a name."),
    ] = None,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Print a new token for the server. It is shown only this once."""
    if (name is not None) + list_ + (revoke is not None) != 1:
        raise InputError("Give one of: a listener's NAME, --list, or --revoke ID.")
    if link and service:
        raise InputError("A link signs a listener in. Use --link or --service, not both.")
    with options.open_library(context, home) as library:
        if name is not None:
            _create(library, name, link=link, service=service, as_json=as_json)
        elif revoke is not None:
            count = library.tokens.revoke(revoke)
            show(f"Revoked {count} token{'s' * (count != 1)}.")
        else:
            _list(library, as_json=as_json)


def _create(library: Library, name: str, *, link: bool, service: bool, as_json: bool) -> None:
    token = (
        library.tokens.create_link(name) if link else library.create_token(name, service=service)
    )
    shown = sign_in_link(last_url(library.home), token.secret) if link else token.secret
    if as_json:
        show_json(token.model_dump(mode="json") | ({"link": shown} if link else {}))
    else:
        show(shown)


def _list(library: Library, *, as_json: bool) -> None:
    tokens = library.tokens.list()
    if as_json:
        show_json({"tokens": [token.model_dump(mode="json") for token in tokens]})
        return
    if not tokens:
        tell("There are no tokens. Make one with: tunehelm token NAME")
    show_table(
        [Column(header) for header in ("Id", "Name", "Role", "Kind", "Created", "Expires")],
        [
            [it.id, it.name, it.role, it.kind, *map(local_time, (it.created, it.expires))]
            for it in tokens
        ],
    )
