"""`--to PLAYER --name NAME`, for the commands that make mixes."""

from typing import Annotated

import typer

from tunehelm.cli.options import OUTPUT
from tunehelm.cli.terminal import tell
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.mixing.request import Mix
from tunehelm.players.protocol import playlist_name


class Pushing:
    player: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="PLAYER",
            help="Create or refresh a playlist in a connected player, such as subsonic.",
            rich_help_panel=OUTPUT,
        ),
    ]
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="The playlist's name.", rich_help_panel=OUTPUT),
    ]


def check(context: typer.Context) -> None:
    given = context.params
    if given.get("name") is not None:
        playlist_name(given["name"])
        if not given.get("player"):
            raise InputError(
                "--name is for a playlist in a player. Add --to, such as --to subsonic."
            )
    if given.get("player") and given.get("batch"):
        raise InputError("--batch prints its results, so it takes no --to.")


def check_login(context: typer.Context, library: Library) -> None:
    """Refuse a player that is not connected or not synced, before any training."""
    if player := context.params.get("player"):
        library.player_ids(player, listener=context.params.get("listener"))


def push(context: typer.Context, library: Library, mix: Mix, number: int | None = None) -> Mix:
    """Returns the mix with notes on the push. number: of a daily mix."""
    given = context.params
    if not given.get("player"):
        return mix
    name = given.get("name") or ("Tunehelm mix" if number is None else "Daily mix")
    name = name if number is None else f"{name} {number}"
    pushed = library.push(mix, given["player"], name, given.get("listener"))
    done = "Created" if pushed.created else "Refreshed"
    tell(
        f"{done} {pushed.name!r} on {pushed.player} for {pushed.listener}. Tracks: {pushed.tracks}"
    )
    return mix.model_copy(update={"notes": mix.notes + pushed.notes})
