"""`tunehelm import`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple
from functools import reduce
from itertools import groupby
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tunehelm.catalog.dataset import OWNER
from tunehelm.cli import options
from tunehelm.cli.terminal import Bars, Column, show, show_json, show_table
from tunehelm.errors import InputError

if TYPE_CHECKING:
    from tunehelm.services.importing import FileSummary, ImportSummary

EPILOG = options.examples(
    "tunehelm import ~/Music my_spotify_data.zip",
    "tunehelm import tracks.csv playlists.csv",
    "tunehelm import history.parquet --listener ana",
    'tunehelm import songs.tsv --column track_id=Ref --column "title=Song name"',
    'tunehelm import --database sqlite:///station.db --query "SELECT * FROM songs" --mark changed',
)
_FILES_SHOWN = 5


def _database(metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="From a database")


def run(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Files, folders or zips. Content tells their kind."),
    ] = None,
    listener: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose history this is. By default, the owner's."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=HEADER", help="Say what a column holds. Repeatable."),
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(
            metavar="ZONE",
            help="Of times that name none. By default UTC in a table, and this machine's "
            "in a Rockbox log.",
        ),
    ] = None,
    database: Annotated[
        str | None,
        _database("URL", "A SQLAlchemy URL. The password is read from TUNEHELM_DATABASE_PASSWORD."),
    ] = None,
    query: Annotated[str | None, _database("SQL", "A SELECT whose rows make one table.")] = None,
    mark: Annotated[
        str | None, _database("COLUMN", "A rising column. Later imports go on from its last value.")
    ] = None,
    from_start: Annotated[
        bool, _database(None, "Read every row again, whatever the mark.", "--from-start")
    ] = False,
    home: options.HomeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Import music, playlists, histories and tables. Repeating it changes nothing."""
    columns = dict(map(_role_and_header, column or []))
    with options.open_library(context, home, Bars()) as library:
        if database and query and not (paths or timezone):
            summary = library.import_query(
                database,
                query,
                mark=mark,
                from_start=from_start,
                listener=listener,
                columns=columns,
            )
        elif paths and not (database or query or mark or from_start):
            summary = library.import_path(
                *paths, listener=listener, columns=columns, timezone=timezone
            )
        else:
            raise InputError(
                "Name either files and folders to import, or a --database and a --query. "
                "--mark is for a query, and --timezone for files."
            )
    if as_json:
        show_json(summary.model_dump(mode="json"))
    else:
        _show(summary)


def _role_and_header(text: str) -> tuple[str, str]:
    role, sign, header = text.partition("=")
    if not role.strip() or not sign:
        raise InputError(f"--column takes ROLE=HEADER, such as title=Song, not {text!r}.")
    return role.strip(), header.strip()


def _show(summary: "ImportSummary") -> None:
    for format_, group in groupby(summary.files, lambda file: file.format):
        files = list(group)
        for part in [files] if len(files) > _FILES_SHOWN else [[file] for file in files]:
            _show_files(format_, part)
            show()
    for file in summary.unread[:_FILES_SHOWN]:
        show(f"Could not read {file.path}: {file.reason}")
    if more := summary.unread[_FILES_SHOWN:]:
        show(f"Could not read {len(more):,} more. --json lists them all.")
    if count := summary.passed_over.count:
        examples = ", ".join(summary.passed_over.examples)
        show(f"Other files passed over: {count:,} ({'such as ' * (count > 3)}{examples})")
    if summary.plays and summary.matched_plays:
        share = summary.matched_plays * 100 // summary.plays
        matched = f"{summary.matched_plays:,} of {summary.plays:,} ({share}%)"
        advice = ". `tunehelm matches` lists the rest." if share < 100 else ""
        show(f"Plays that match your music: {matched}{advice}")
    elif summary.plays:
        show("No play matches a music file yet. To mix files that you own, import their folder.")


def _show_files(format_: str, files: Sequence["FileSummary"]) -> None:
    """One block, in which the counts of several files are added up."""
    others = f" and {len(files) - 1:,} more" if files[1:] else ""
    show(f"{files[0].path}{others} ({format_})")
    rows = []
    for kind in dict.fromkeys(kind for file in files for kind in file.counts):
        total = reduce(add, (file.counts[kind] for file in files if kind in file.counts))
        rows.append([kind.capitalize(), *(f"{number:,}" for number in astuple(total))])
    numbers = [Column(header, numeric=True) for header in ("Added", "Updated", "Already known")]
    show_table([Column(""), *numbers], rows)
    if listeners := dict.fromkeys(file.listener for file in files if file.listener):
        advice = " (the home's owner; for someone else's, use --listener)" * (OWNER in listeners)
        show(f"Listener: {', '.join(listeners)}{advice}")
    if placeholders := sum(file.placeholders for file in files):
        show(f"Placeholders: {placeholders:,} (unknown track ids, kept for a later import)")
    left_out = sum((Counter(file.left_out) for file in files), Counter[str]())
    for reason, count in left_out.most_common():
        show(f"Left out: {count:,} ({reason})")
    for note in dict.fromkeys(note for file in files for note in file.notes):
        show(f"Note: {note}")
