"""What the commands that list tracks share: from a request to its output."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import typer

from tunehelm.cli import options, pushing
from tunehelm.cli.terminal import Bars, Column, show_json, show_table, tell
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.methods import method_class
from tunehelm.mixing.request import Mix, NextRequest, Pick, Request

OUTPUTS = options.Destination, options.Paths, options.Batch
MAX_BATCH_LINE_BYTES = 16 * 2**20


def respond(context: typer.Context, request: Request) -> None:
    """For a command that takes `Situation` and `OUTPUTS`."""
    batch, ray = context.params["batch"], context.params["ray"]
    if batch and context.params["output"]:
        raise InputError("--batch prints its results, so it takes no -o. Redirect them with >.")
    if ray is not None and not batch:
        raise InputError("--ray is for many requests. Give them with --batch FILE.")
    method_class(request.method)  # a wrong name is refused once, not on each line of a batch
    check_output(context)
    with options.open_library(context, context.params["home"], bars := Bars()) as library:
        if batch:
            with _opened(Path(batch)) as file:
                _show_results(library.batch(_lines_of(file), request, ray=ray), bars)
            return
        pushing.check_login(context, library)
        mix = library.answer(request)
        bars.clear()
        deliver(context, library, mix, ranked=isinstance(request, NextRequest))


def check_output(context: typer.Context) -> None:
    """Refuse a destination that will not do, before the work of making a mix."""
    pushing.check(context)
    paths = _path_options(context)
    if output := context.params["output"]:
        from tunehelm.exports import check_destination

        check_destination(Path(output), **paths)
    elif paths["relative"] or paths["prefix"] is not None:
        raise InputError("--relative and --path-prefix are for a playlist file. Name one with -o.")


def write(
    context: typer.Context, library: Library, mix: Mix, output: Path, name: str | None = None
) -> Mix:
    """Returns the mix with notes on what the file leaves out."""
    notes = library.write_playlist(mix, output, name=name, **_path_options(context))
    tell(f"Wrote {output}.")
    return mix.model_copy(update={"notes": mix.notes + notes})


def deliver(context: typer.Context, library: Library, mix: Mix, *, ranked: bool = False) -> None:
    """Write the file or show the tracks, and then the notes."""
    output = context.params["output"]
    mix = pushing.push(context, library, mix)
    if output:
        mix = write(context, library, mix, Path(output))
    if context.params["as_json"]:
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


def _lines_of(file: BinaryIO) -> Iterator[bytes]:
    while line := file.readline(MAX_BATCH_LINE_BYTES + 1):
        if len(line) > MAX_BATCH_LINE_BYTES:
            raise InputError("A line of the batch is over 16 MiB. Give one JSON request a line.")
        if line.strip():
            yield line


def _show_results(results: Iterable[Mix | InputError], bars: Bars) -> None:
    answered = failed = 0
    with options.stdout_for_results() as stdout:
        for result in results:
            bars.clear()
            fields = result.model_dump() if isinstance(result, Mix) else {"error": str(result)}
            show_json(fields, stdout)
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
    return {"relative": bool(given["relative"]), "prefix": given["path_prefix"]}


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
