"""What `mix` and `next` share: from options to a request, and from a result to the output."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import typer

from tunehelm.cli import pushing
from tunehelm.cli.options import open_library
from tunehelm.cli.terminal import Bars, Column, show_json, show_table, tell
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.methods import method_class
from tunehelm.mixing.request import Mix, NextRequest, Pick, Request
from tunehelm.mixing.schema import UserInput


def given_fields(context: typer.Context, kind: type[UserInput]) -> dict[str, Any]:
    """The fields of `kind` that the command line gave. A preset may fill the rest."""
    options = {name: context.params.get(name) for name in kind.model_fields}
    return {name: value for name, value in options.items() if value not in (None, (), [])}


def respond(
    context: typer.Context,
    request: Request,
    *,
    home: Path | None,
    batch: Path | None,
    output: Path | None,
    as_json: bool,
) -> None:
    if batch and output:
        raise InputError("--batch prints its results, so it takes no -o. Redirect them with >.")
    method_class(request.method)  # a wrong name is refused once, not on each line of a batch
    check_output(context, output)
    bars = Bars()
    with open_library(context, home, bars) as library:
        if batch:
            _answer_lines(library, batch, request, bars)
            return
        pushing.check_login(context, library)
        mix = library.answer(request)
        bars.clear()
        deliver(context, library, mix, output, as_json, ranked=isinstance(request, NextRequest))


def check_output(context: typer.Context, output: Path | None) -> None:
    """Refuse a destination that will not do, before the work of making a mix."""
    pushing.check(context)
    options = _path_options(context)
    if output:
        from tunehelm.exports import check_destination

        check_destination(output, **options)
    elif options["relative"] or options["prefix"] is not None:
        raise InputError("--relative and --path-prefix are for a playlist file. Name one with -o.")


def write(
    context: typer.Context, library: Library, mix: Mix, output: Path, name: str | None = None
) -> Mix:
    """Returns the mix with notes on what the file leaves out."""
    notes = library.write_playlist(mix, output, name=name, **_path_options(context))
    tell(f"Wrote {output}.")
    return mix.model_copy(update={"notes": mix.notes + notes})


def deliver(
    context: typer.Context,
    library: Library,
    mix: Mix,
    output: Path | None,
    as_json: bool,
    *,
    ranked: bool = False,
) -> None:
    """Write the file or show the tracks, and then the notes."""
    mix = pushing.push(context, library, mix)
    if output:
        mix = write(context, library, mix, output)
    if as_json:
        show_json(mix.model_dump())
        return
    if not output:
        show_tracks(mix, ranked=ranked)
    for note in mix.notes:
        tell(f"Note: {note}")
    if (
        not output
        and any(track.spotify_uri for track in mix.tracks)
        and not any(track.path for track in mix.tracks)
    ):
        tell("Add -o mix.txt for lines to paste into Spotify's desktop app.")


def _answer_lines(library: Library, batch: Path, defaults: Request, bars: Bars) -> None:
    answered = failed = 0
    with _opened(batch) as lines:
        for result in library.batch((line for line in lines if line.strip()), defaults):
            bars.clear()
            show_json(result.model_dump() if isinstance(result, Mix) else {"error": str(result)})
            answered += 1
            failed += not isinstance(result, Mix)
    if failed:
        tell(f"{failed:,} of {answered:,} requests failed. Each has an error in its place.")


@contextmanager
def _opened(batch: Path) -> Iterator[BinaryIO]:
    if str(batch) == "-":
        yield sys.stdin.buffer
    elif batch.is_dir() or not batch.exists():
        raise InputError(f"There is no file {batch}. Give --batch a file, or - for standard input.")
    else:
        with batch.open("rb") as file:
            yield file


def _path_options(context: typer.Context) -> dict[str, Any]:
    given = context.params
    return {"relative": given.get("relative", False), "prefix": given.get("path_prefix")}


def show_tracks(mix: Mix, *, ranked: bool = False) -> None:
    columns = [Column("#", True, "dim"), Column("Title", style="bold"), Column("Artist")]
    columns.append(Column("Year", True))
    if ranked:
        columns += [Column("Score", True), Column("Id", style="dim")]
    else:
        columns += [Column("Time", True), Column("Why", style="dim")]
    rows = [_row(number, track, ranked) for number, track in enumerate(mix.tracks, 1)]
    if mix.ends_at:
        columns.insert(1, Column("Start"))
        for row, track in zip(rows, mix.tracks, strict=True):
            row.insert(1, f"{track.starts_at:%H:%M:%S}")
    show_table(columns, rows)


def _row(number: int, track: Pick, ranked: bool) -> list[str]:
    row = [str(number), track.title or track.id, ", ".join(track.artists), str(track.year or "")]
    if ranked:
        return [*row, f"{track.score:.2f}", track.id]
    minutes, seconds = divmod(round((track.duration_ms or 0) / 1000), 60)
    return [*row, f"{minutes}:{seconds:02}" if track.duration_ms else "", track.reason]
