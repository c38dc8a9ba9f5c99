"""Find tracks by their path or by words, and playlists by their name."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from tunehelm.catalog.arrays import Ints, Texts, best, distinct
from tunehelm.catalog.dataset import Dataset, Sequences
from tunehelm.catalog.names import fold
from tunehelm.catalog.tracks import Catalog
from tunehelm.errors import InputError
from tunehelm.mixing import remote
from tunehelm.mixing.lookup import SUGGESTIONS, containing
from tunehelm.paths import typed_path

# Words that people add between names, and that a catalogue may not hold.
LINKING_WORDS = {"by", "and", "the", "feat", "ft", "featuring"}
# Of the tracks that hold every word, only the shortest and the most played are read in full.
_READ_IN_FULL = 100
# A mistake is compared with this many of the most played, and those that share a long word.
_COMPARED, _TELLING_WORDS = 100_000, 4


def track_at(catalog: Catalog, path: str) -> int | None:
    """The track at a path: the whole of it, or else its end. The disk is never touched."""
    typed = absolute = path_parts(path)
    if not typed or not len(catalog.paths.utf8):
        return None
    stored: dict[tuple[str, ...], tuple[int, str]] = {}
    for row, file in _files_named(catalog, typed[-1]):
        stored.setdefault(path_parts(file), (row, file))
    if not remote.is_remote():  # the server's own folder and users mean nothing to a caller
        # Path.resolve would follow links on the disk.
        absolute = path_parts(os.path.abspath(typed_path(path)))  # noqa: PTH100
    for whole in (absolute, typed):
        if whole in stored:
            return stored[whole][0]
    ends = dict(
        found
        for parts, found in stored.items()
        if parts[-len(typed) :] == typed or absolute[-len(parts) :] == parts
    )
    if len(ends) > 1:
        examples = ", ".join(map(repr, list(ends.values())[:SUGGESTIONS]))
        such_as = f", such as {examples}" if remote.is_trusted() else ""
        raise InputError(f"{len(ends):,} files match {path!r}{such_as}. Give more of the path.")
    return next(iter(ends), None)


def _files_named(catalog: Catalog, name: str) -> Iterator[tuple[int, str]]:
    """The track and the path of each file, copies included, whose path holds this name."""
    spellings = {unicodedata.normalize(form, name) for form in ("NFC", "NFD")}
    for paths, tracks in (
        (catalog.paths, range(len(catalog))),
        (catalog.other_paths, catalog.other_path_tracks),
    ):
        for row in np.unique(np.concatenate([containing(paths, it) for it in spellings])):
            yield int(tracks[row]), paths[row]


def path_parts(path: str) -> tuple[str, ...]:
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))


def tracks_titled(catalog: Catalog, title: str) -> Ints:
    key = fold(title)
    rows = containing(catalog.search_words, f" {key} ", at="end")
    return rows[np.array([fold(catalog.titles[row]) == key for row in rows], bool)]


def tracks_with(data: Dataset, text: str) -> Ints:
    """The tracks whose names hold every word; of those, any whose whole title was given."""
    catalog, words = data.catalog, fold(text).split()
    for wanted in (words, [word for word in words if word not in LINKING_WORDS]):
        rows = rows_holding(catalog.search_words, [f" {word} " for word in wanted])
        if len(rows) > 2 * _READ_IN_FULL:
            sizes = catalog.search_words.sizes(rows).astype(float)
            keep = best(data.occurrences[rows], _READ_IN_FULL), best(-sizes, _READ_IN_FULL)
            rows = rows[np.union1d(*keep)]
        held = [row for row in rows if Counter(wanted) <= _words(catalog.search_words[row])]
        if held:
            whole = [
                row
                for row in held
                if Counter() < _words(fold(catalog.titles[row])) <= Counter(words)
            ]
            return np.array(whole or held)
    return np.zeros(0, np.int64)


def playlists_called(sequences: Sequences, name: str, *, thorough: bool) -> list[int]:
    """The playlists with this id, or else with this name.

    Unless `thorough`, only names of the same length are compared, which spares folding them all.
    """
    playlists, size = sequences.playlist_rows(), len(Texts.of([name]).utf8)
    rows = np.intersect1d(playlists, containing(sequences.ids, name), assume_unique=True)
    if len(rows := rows[sequences.ids.sizes(rows) == size]):
        return rows.tolist()
    key = fold(name)
    rows = playlists[thorough | (sequences.names.sizes(playlists) == size)]
    return [row for row in rows.tolist() if fold(sequences.names[row]) == key]


def rows_holding(texts: Texts, parts: Iterable[str]) -> Ints:
    """The rows that hold every part. Each is looked for only where the longer ones were found."""
    longest_first = sorted(set(parts), key=len, reverse=True)
    rows = containing(texts, longest_first[0]) if longest_first else np.zeros(0, np.int64)
    for part in longest_first[1:]:
        rows = rows[containing(texts.take(rows), part)]
    return rows


def likely_tracks(data: Dataset, text: str) -> Ints:
    """Those that a mistyped text is compared with: in a large library, not all."""
    catalog, plays = data.catalog, data.occurrences
    parts = [best(plays, _COMPARED)]
    for word in sorted(fold(text).split(), key=len)[-_TELLING_WORDS:]:
        rows = containing(catalog.search_words, f" {word} ")
        parts.append(rows[best(plays[rows], _COMPARED // 10)])
    return distinct(np.concatenate(parts))


def _words(text: str) -> Counter[str]:
    return Counter(text.split())
