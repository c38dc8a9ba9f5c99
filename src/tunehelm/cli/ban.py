"""`tunehelm ban`."""

from typing import Annotated, Any

import typer

from tunehelm.catalog.lately import BanKind
from tunehelm.cli import options
from tunehelm.cli.terminal import Column, show, show_json, show_table
from tunehelm.mixing.filters import counted

EPILOG = options.examples(
    'tunehelm ban "queen radio ga ga" --artist Nickelback',
    "tunehelm ban --genre schlager --folder ~/Music/Children",
    "tunehelm ban --undo --artist Nickelback",
    "tunehelm ban",
)

Names = list[str] | None


def _repeatable(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help} Repeatable.")


def run(
    context: typer.Context,
    tracks: Annotated[
        Names, typer.Argument(metavar="TRACK", help="A track's id, path or words.")
    ] = None,
    artists: Annotated[
        Names, _repeatable("--artist", "NAME", "An artist, even as a guest.")
    ] = None,
    genres: Annotated[Names, _repeatable("--genre", "NAME", "A genre.")] = None,
    folders: Annotated[Names, _repeatable("--folder", "DIR", "A folder, at any depth.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Lift these bans.")] = False,
    listener: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose bans. By default the home's owner's.")
    ] = None,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Keep things out of your mixes and radio for good. With nothing named, list the bans."""
    given: dict[BanKind, Names] = {
        "track": tracks,
        "artist": artists,
        "genre": genres,
        "folder": folders,
    }
    named = [(kind, name) for kind, names in given.items() for name in names or ()]
    with options.open_library(context, home) as library:
        change = library.unban if undo else library.ban
        for kind, name in named:
            entry = change(kind, name, listener=listener)
            if not as_json:
                done, reach = "Unbanned" if undo else "Banned", counted(entry.tracks, "track")
                show(f"{done} the {kind} {entry.label} ({reach}).")
        bans = library.bans(listener=listener)
    if as_json:
        show_json({"bans": [ban.model_dump() for ban in bans]})
    elif bans and not named:
        columns = [Column("Kind"), Column("Name", style="bold"), Column("Tracks", numeric=True)]
        show_table(columns, [[ban.kind, ban.label, f"{ban.tracks:,}"] for ban in bans])
    elif not named:
        show("Nothing is banned.")
