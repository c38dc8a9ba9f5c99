"""A split as JSON Lines under public ids, for outside tools to train on and for reloading."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from pydantic import model_validator

from tunehelm.catalog.arrays import Ints, Keys, Ragged, Texts, spans
from tunehelm.catalog.dataset import NOBODY, Dataset, PlayCounts, Sequences
from tunehelm.errors import InputError
from tunehelm.evaluation.plan import Holdout
from tunehelm.evaluation.split import Split
from tunehelm.mixing.schema import Schema

ABOUT = "split.json"

T = TypeVar("T")


class _Part(Schema):
    """The training part of a sequence, or its held-out part."""

    tracks: list[str]
    times: list[float] | None = None

    @model_validator(mode="after")
    def _a_time_for_each_track(self) -> Self:
        if self.times is not None and len(self.times) != len(self.tracks):
            raise ValueError("its tracks and times differ in number")
        return self


class _Trained(_Part):
    playlist: str
    name: str
    listener: str | None
    ordered: bool


class _Held(_Part):
    cases: list[int]  # places in `tracks`

    @model_validator(mode="after")
    def _cases_among_the_tracks(self) -> Self:
        if not all(0 <= place < len(self.tracks) for place in self.cases):
            raise ValueError("a case lies outside its tracks")
        return self


class _Count(Schema):
    listener: str
    track: str
    plays: float


def save_split(split: Split, folder: str | PathLike[str]) -> None:
    """Write a new folder. Line n of train.jsonl and of test.jsonl are the parts of one sequence."""
    folder, ids = Path(folder), list(split.data.catalog.ids)
    if folder.is_file() or any(folder.glob("*")):
        raise InputError(f"{folder} is not empty. Save the split in a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "tracks": _tracks(split.data),
        "train": _trained(split.train, ids),
        "play_counts": _counts(split.train, ids),
        "cases": _requests(split, ids),
        "test": _held(split, ids),
    }
    for name, lines in files.items():
        with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(line) + "\n" for line in lines)
    (folder / ABOUT).write_text(split.holdout.model_dump_json(), encoding="utf-8")


def load_split(folder: str | PathLike[str], data: Dataset) -> Split:
    """The saved playlists, listens and cases, over the catalogue of `data`."""
    folder = Path(folder)
    if not (folder / ABOUT).is_file():
        raise InputError(f"{folder} has no {ABOUT}. Name a folder in which a split was saved.")
    holdout = next(read_lines(folder / ABOUT, Holdout.model_validate), None)
    trained = list(read_lines(folder / "train.jsonl", _Trained.model_validate))
    held = list(read_lines(folder / "test.jsonl", _Held.model_validate))
    counts = list(read_lines(folder / "play_counts.jsonl", _Count.model_validate))
    if holdout is None or len(trained) != len(held) or not any(part.cases for part in held):
        raise InputError(f"The split in {folder} is incomplete. Save it again.")
    data = _rebuilt(data, trained, held, counts)
    sizes = np.array([len(part.tracks) for part in held])
    starts = data.sequences.tracks.offsets[1:] - sizes
    is_held = np.zeros(len(data.sequences.times), bool)
    is_held[spans(starts, sizes)] = True
    places = Ragged.of([part.cases for part in held])
    cases = starts[places.owners] + places.values
    if not np.isin(data.sequences.tracks.values[cases], data.catalog.known).all():
        raise InputError(f"The split in {folder} tests tracks that are withdrawn. Make a new one.")
    return Split(data, holdout, is_held, cases)


def read_lines(path: Path, parse: Callable[[Any], T]) -> Iterator[T]:
    """Each line of a JSON Lines file, through `parse`, which raises `ValueError` to refuse it."""
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        yield parse(json.loads(line))
                except ValueError as error:
                    cause = " ".join(str(error).splitlines()[:3])
                    raise InputError(f"Line {number} of {path} is not usable: {cause}") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _tracks(data: Dataset) -> Iterable[dict[str, Any]]:
    catalog = data.catalog
    ranked = np.isin(np.arange(len(catalog)), catalog.known).tolist()
    for row, (track, title) in enumerate(zip(catalog.ids, catalog.titles, strict=True)):
        labels = {"artists": catalog.artists.names_of(row), "genres": catalog.genres.names_of(row)}
        yield {"id": track, "title": title, **labels, "ranked": ranked[row]}


def _part(sequences: Sequences, row: int, ids: list[str]) -> dict[str, Any]:
    part: dict[str, Any] = {"tracks": [ids[track] for track in sequences.tracks[row].tolist()]}
    if sequences.listeners[row] != NOBODY:
        part["times"] = sequences.times[sequences.tracks.span(row)].tolist()
    return part


def _listener(data: Dataset, listener: int) -> str | None:
    return None if listener == NOBODY else data.listeners[listener]


def _trained(train: Dataset, ids: list[str]) -> Iterable[dict[str, Any]]:
    sequences = train.sequences
    for row in range(len(sequences)):
        yield {
            "playlist": sequences.ids[row],
            "name": sequences.names[row],
            "listener": _listener(train, sequences.listeners[row]),
            "ordered": bool(sequences.ordered[row]),
        } | _part(sequences, row, ids)


def _held(split: Split, ids: list[str]) -> Iterable[dict[str, Any]]:
    sequences = split.data.sequences.keeping(split.held)
    starts = split.data.sequences.tracks.offsets[1:] - sequences.tracks.lengths
    places = Ragged.grouped(split.groups, split.cases - starts[split.groups], len(sequences))
    for row in range(len(sequences)):
        yield _part(sequences, row, ids) | {"cases": places[row].tolist()}


def _counts(train: Dataset, ids: list[str]) -> Iterable[dict[str, Any]]:
    counts = train.play_counts
    for listener, track, plays in zip(counts.listeners, counts.tracks, counts.plays, strict=True):
        yield {"listener": train.listeners[listener], "track": ids[track], "plays": float(plays)}


def _requests(split: Split, ids: list[str]) -> Iterable[dict[str, Any]]:
    for context in split.contexts(None):
        seeds = [ids[track] for track in context.history.tolist()]
        yield {"seeds": seeds, "listener": _listener(split.data, context.listener)}


def _rebuilt(
    data: Dataset, trained: list[_Trained], held: list[_Held], counts: list[_Count]
) -> Dataset:
    tracks = {track: row for row, track in enumerate(data.catalog.ids)}
    listeners = {name: row for row, name in enumerate(data.listeners)}

    def rows(ids: list[str]) -> Ints:
        if missing := [track for track in ids if track not in tracks]:
            raise InputError(
                f"The split has the track {missing[0]!r}, which this library lacks. "
                "Import the data that it was made from."
            )
        return np.array([tracks[track] for track in ids], np.int32)

    def whose(names: Iterable[str | None]) -> Ints:
        found = (NOBODY if n is None else listeners.setdefault(n, len(listeners)) for n in names)
        return np.fromiter(found, np.int32)

    pairs = list(zip(trained, held, strict=True))
    times = [part.times or [np.nan] * len(part.tracks) for pair in pairs for part in pair]
    sequences = Sequences(
        tracks=Ragged.of([rows(first.tracks + rest.tracks) for first, rest in pairs]),
        times=np.concatenate(times),
        ordered=np.array([part.ordered for part in trained]),
        listeners=whose(part.listener for part in trained),
        ids=Texts.of(part.playlist for part in trained),
        names=Texts.of(part.name for part in trained),
    )
    play_counts = PlayCounts(
        whose(count.listener for count in counts),
        rows([count.track for count in counts]),
        np.array([count.plays for count in counts], np.float32),
    )
    names = Keys.of(list(listeners))
    return replace(data, sequences=sequences, listeners=names, play_counts=play_counts)
