"""What `mix` and `next` share: from options to a request, and from a result to the output."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import typer

from tunehelm.cli.options import open_library
from tunehelm.cli.terminal import Bars, Column, show_json, show_table, tell
from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.methods import method_class
from tunehelm.mixing.request import Mix, MixRequest, NextRequest, Pick
from tunehelm.mixing.schema import UserInput


def given_fields(context: typer.Context, kind: type[UserInput]) -> dict[str, Any]:
    """The fields of `kind` that the command line gave. A preset may fill the rest."""
    options = {name: context.params.get(name) for name in kind.model_fields}
    return {name: value for name, value in options.items() if value not in (None, (), [])}


def respond(
    context: typer.Context,
    request: MixRequest | NextRequest,
    *,
    home: Path | None,
    batch: Path | None,
    output: Path | None,
    as_json: bool,
) -> None:
    if batch and output:
        raise InputError("--batch prints its results, so it takes no -o. Redirect them with >.")
    method_class(request.method)  # a wrong name is refused once, not on each line of a batch
    bars = Bars()
    with open_library(context, home, bars) as library:
        if batch:
            _answer_lines(library, batch, request, bars)
            return
        if output:
            _check_output(library, output)
        mix = library.answer(request)
    if output:
        mix = _write(mix, output)
    if as_json:
        show_json(mix.model_dump())
        return
    if not output:
        _show_tracks(mix, ranked=isinstance(request, NextRequest))
    for note in mix.notes:
        tell(f"Note: {note}")


def _answer_lines(
    library: Library, batch: Path, defaults: MixRequest | NextRequest, bars: Bars
) -> None:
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


def _check_output(library: Library, output: Path) -> None:
    from tunehelm.exports import check_destination, lists_only_paths

    check_destination(output)
    if lists_only_paths(output) and (status := library.status()).tracks:
        check_destination(output, has_paths=status.playable > 0)


def _write(mix: Mix, output: Path) -> Mix:
    from tunehelm.exports import write_playlist

    left_out = write_playlist(mix, output)
    tell(f"Wrote {output}.")
    return Mix(tracks=mix.tracks, notes=mix.notes + left_out)


def _show_tracks(mix: Mix, *, ranked: bool) -> None:
    columns = [Column("#", True, "dim"), Column("Title", style="bold"), Column("Artist")]
    columns.append(Column("Year", True))
    if ranked:
        columns += [Column("Score", True), Column("Id", style="dim")]
    else:
        columns += [Column("Time", True), Column("Why", style="dim")]
    rows = [_row(number, track, ranked) for number, track in enumerate(mix.tracks, 1)]
    show_table(columns, rows)


def _row(number: int, track: Pick, ranked: bool) -> list[str]:
    row = [str(number), track.title or track.id, ", ".join(track.artists), str(track.year or "")]
    if ranked:
        return [*row, f"{track.score:.2f}", track.id]
    minutes, seconds = divmod(round((track.duration_ms or 0) / 1000), 60)
    return [*row, f"{minutes}:{seconds:02}" if track.duration_ms else "", track.reason]
