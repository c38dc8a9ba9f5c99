"""The catalogue: every track as one row of flat columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, Keys, Ragged, Texts
from tunehelm.catalog.names import fold
from tunehelm.catalog.records import Standing, Track
from tunehelm.catalog.titles import song_key

# The eight features of Sakurai 2022, section 5.1, under Spotify's names.
ACOUSTIC_COLUMNS = (
    "danceability",
    "energy",
    "speechiness",
    "acousticness",
    "valence",
    "instrumentalness",
    "liveness",
    "tempo",
)
# Before a header, it marks a column of the user's own, even one named like a role.
OWN_COLUMN = "own:"


@dataclass(frozen=True)
class Labels:
    """Names that tracks share, such as artists or genres. Spellings with one key are one label."""

    names: Texts
    keys: Keys
    of_track: Ragged
    tracks: Ragged

    @classmethod
    def of(cls, names_by_track: Iterable[Iterable[str]], key: Callable[[str], str] = fold) -> Self:
        key = cache(key)
        return cls.keyed([(key(name), name) for name in names if name] for names in names_by_track)

    @classmethod
    def keyed(cls, pairs_by_track: Iterable[Iterable[tuple[str, str]]]) -> Self:
        """Build from each track's (key, name) pairs."""
        numbers: dict[str, int] = {}
        names: list[str] = []
        rows = []
        for pairs in pairs_by_track:
            row = []
            for key, name in pairs:
                number = numbers.setdefault(key, len(numbers))
                if number == len(names):
                    names.append(name)
                if number not in row:
                    row.append(number)
            rows.append(row)
        of_track = Ragged.of(rows)
        return cls(Texts.of(names), Keys.of(list(numbers)), of_track, of_track.inverted(len(names)))

    def __len__(self) -> int:
        return len(self.names)

    def names_of(self, track: int) -> list[str]:
        return [self.names[label] for label in self.of_track[track]]

    @cached_property
    def first(self) -> Ints:
        """Each track's first label, or -1."""
        return self.of_track.firsts()


@dataclass(frozen=True)
class Catalog:
    ids: Keys
    titles: Texts
    paths: Texts
    other_paths: Texts  # of tracks' further copies
    other_path_tracks: Ints
    spans: Ints  # (tracks, 2): the start and end within the file in ms; 0 for its own end
    spotify_ids: Texts
    artists: Labels
    albums: Labels
    genres: Labels
    songs: Ints  # versions of one song share a number
    standing: Ints
    numbers: dict[str, Floats]  # NaN where a track has no value
    categories: dict[str, Labels]  # columns that hold text
    search_words: Texts  # " folded artists and title ", for finding seeds

    @classmethod
    def of(cls, tracks: Sequence[Track], songs: Ints | None = None) -> Self:
        """songs: numbers that versions of one song share, to spare reading the titles."""
        folded = cache(fold)
        numbers, categories = _columns(tracks)
        return cls(
            ids=Keys.of([track.id for track in tracks]),
            titles=Texts.of(track.title for track in tracks),
            paths=Texts.of(track.path for track in tracks),
            other_paths=Texts.of(path for track in tracks for path in track.other_paths),
            other_path_tracks=np.array(
                [row for row, track in enumerate(tracks) for _ in track.other_paths], np.int32
            ),
            spans=np.array([(it.start_ms, it.end_ms or 0) for it in tracks], "i4").reshape(-1, 2),
            spotify_ids=Texts.of(track.spotify_id for track in tracks),
            artists=Labels.of((track.artists for track in tracks), folded),
            albums=Labels.keyed(_album(track, folded) for track in tracks),
            genres=Labels.of((track.genres for track in tracks), folded),
            songs=_song_numbers(tracks) if songs is None else _first_versions(songs),
            standing=np.array([track.standing for track in tracks], np.int8),
            numbers=numbers,
            categories=categories,
            search_words=Texts.of(
                f" {' '.join([*map(folded, track.artists), fold(track.title)])} "
                for track in tracks
            ),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def called(self, track: int) -> str:
        """A track's title, or else its id."""
        return self.titles[track] or self.ids[track]

    def rows_in(self, earlier: "Catalog") -> Ints:
        """Each track's row in an earlier catalogue, or -1.

        An import can give an id to another source's track. A corrected name still shares a word.
        """
        rows, earlier_words = self.ids.rows_in(earlier.ids), list(earlier.search_words)
        for track, (row, words) in enumerate(zip(rows.tolist(), self.search_words, strict=True)):
            if row >= 0 and earlier_words[row] != words:
                before, after = set(earlier_words[row].split()), set(words.split())
                if before and after and before.isdisjoint(after):
                    rows[track] = -1
        return rows

    def number(self, column: str) -> Floats:
        """A numeric column, which is all NaN if no track has it."""
        if column in self.numbers:
            return self.numbers[column]
        return np.broadcast_to(np.nan, len(self))

    @cached_property
    def known(self) -> Ints:
        """The tracks that a plain ranking may hold."""
        return np.flatnonzero(self.standing >= Standing.HEARD)

    @cached_property
    def offered(self) -> Ints:
        """The tracks that a mix may hold: those of the best standing that any track has."""
        return np.flatnonzero(self.standing == self.standing.max(initial=Standing.HEARD))


def _album(track: Track, folded: Callable[[str], str]) -> list[tuple[str, str]]:
    # Many artists have a "Greatest Hits", so the name alone does not identify an album.
    artist = folded(track.artists[0]) if track.artists else ""
    return [(f"{artist}\n{folded(track.album)}", track.album)] if track.album else []


def _first_versions(songs: Ints) -> Ints:
    _, firsts, numbers = np.unique(songs, return_index=True, return_inverse=True)
    return firsts[numbers].astype(np.int32)


def _song_numbers(tracks: Sequence[Track]) -> Ints:
    first_version: dict[str, int] = {}
    keys = (song_key(track.title, track.artists[0] if track.artists else "") for track in tracks)
    return np.array(
        [first_version.setdefault(key, row) if key else row for row, key in enumerate(keys)], "i4"
    )


def _columns(tracks: Sequence[Track]) -> tuple[dict[str, Floats], dict[str, Labels]]:
    numbers: dict[str, Floats] = {}
    categories = {}
    for name in sorted({name for track in tracks for name in track.columns}):
        values = [track.columns.get(name) for track in tracks]
        if any(isinstance(value, str) for value in values):
            texts = ([] if value is None else [str(value)] for value in values)
            categories[name] = Labels.of(texts, str.casefold)
        else:
            numbers[name] = np.array(values, np.float64)
    return numbers, categories
