"""`tunehelm import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tunehelm.cli import options
from tunehelm.cli.terminal import Bars, Column, show, show_json, show_table
from tunehelm.errors import InputError

if TYPE_CHECKING:
    from tunehelm.services.importing import FileSummary

EPILOG = options.examples(
    "tunehelm import tracks.csv playlists.csv",
    "tunehelm import history.parquet --listener ana",
    'tunehelm import songs.tsv --column track_id=Ref --column "title=Song name"',
)


def run(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", help="Files or folders. Their content tells their kind."),
    ],
    listener: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose listens these are, where a file does not say."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=HEADER", help="Say what a column holds. Repeatable."),
    ] = None,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Import tracks, playlists, listens and play counts. Repeating it changes nothing."""
    columns = dict(map(_role_and_header, column or []))
    with options.open_library(context, home, Bars()) as library:
        summary = library.import_path(*paths, listener=listener, columns=columns)
    if as_json:
        show_json(summary.model_dump(mode="json"))
        return
    for number, file in enumerate(summary.files):
        if number:
            show()
        _show_file(file)


def _role_and_header(text: str) -> tuple[str, str]:
    role, sign, header = text.partition("=")
    if not role.strip() or not sign:
        raise InputError(f"--column takes ROLE=HEADER, such as title=Song, not {text!r}.")
    return role.strip(), header.strip()


def _show_file(file: "FileSummary") -> None:
    show(f"{file.path} ({file.format})")
    numbers = [Column(header, numeric=True) for header in ("Added", "Updated", "Already known")]
    rows = [
        [kind.replace("_", " ").capitalize(), *(f"{n:,}" for n in (c.added, c.updated, c.known))]
        for kind, c in file.counts.items()
    ]
    show_table([Column(""), *numbers], rows)
    if file.placeholders:
        show(f"Placeholders: {file.placeholders:,} (unknown track ids, kept for a later import)")
    for reason, count in file.left_out.items():
        show(f"Left out: {count:,} ({reason})")
    for note in file.notes:
        show(f"Note: {note}")
