"""Precision and recall of matching a history to a library, on real titles with simulated changes.

python benchmarks/matching.py DATA [--half develop] [--errors]

DATA holds tidytuesday_spotify/spotify_songs.csv. The artists fall into two halves: the rules were
written against one, and the other is reported.
"""

import argparse
import csv
import random
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tunehelm.services.importing import import_paths
from tunehelm.store import Store

OWNED_SHARE = 0.8
FIRST_TIME, SPACING = 1_300_000_000, 7200
GUESTS = ["Marrow Lanterns", "Zoë Ångqvist", "Garage Moth"]
REMASTERS = [" - Remastered", " - 2011 Remaster", " (Remastered 2009)", " [2015 Digital Remaster]"]
VERSIONS = [" - Live", " (Live at the Pier)", " - Garage Moth Remix", " (Acoustic)", " - Demo"]
SEQUELS = [", Pt. 2", " (Part 2)", " II", " (Reprise)"]
FEATURING = re.compile(r" [(\[](?:feat\.?|ft\.|with) ([^()\[\]]*)[)\]]", re.IGNORECASE)
REMASTER = re.compile(r"(?: - | [(\[])[\w ]*remaster[\w ]*[)\]]?$", re.IGNORECASE)


@dataclass(frozen=True)
class Song:
    id: str
    title: str
    artist: str
    album: str
    duration_ms: int

    @property
    def names(self) -> tuple[str, str]:
        """The benchmark's own idea of one recording, which owes nothing to the matcher's."""
        bare = REMASTER.sub("", FEATURING.sub("", self.title))
        return self.artist.casefold(), "".join(filter(str.isalnum, unaccented(bare).casefold()))


@dataclass(frozen=True)
class Case:
    kind: str
    heard: Song
    truth: str | None  # the id of the owned track that it is


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def both(change: Callable[[str], str]) -> Callable[[Song, random.Random], Song]:
    return lambda song, _: replace(song, title=change(song.title), artist=change(song.artist))


def remastered(song: Song, rng: random.Random) -> Song:
    bare = REMASTER.sub("", song.title)
    return replace(song, title=bare if bare != song.title else bare + rng.choice(REMASTERS))


def guests_moved(song: Song, rng: random.Random) -> Song:
    credit, bare = FEATURING.search(song.title), FEATURING.sub("", song.title)
    guest = credit[1] if credit else rng.choice(GUESTS)
    joined = [f"{song.artist}{word}{guest}" for word in (" feat. ", ", ", " & ", "; ")]
    forms = [replace(song, title=bare, artist=artist) for artist in [song.artist, *joined]]
    return rng.choice([*forms, replace(song, title=f"{bare} (feat. {guest})")])


def article(song: Song, _: random.Random) -> Song:
    bare = song.artist.removeprefix("The ")
    return replace(song, artist=bare if bare != song.artist else f"The {bare}")


# In the order in which they are applied.
CHANGES = {
    "remaster": remastered,
    "feat.": guests_moved,
    "the": article,
    "and": both(lambda it: it.replace(" & ", " and ") if "&" in it else it.replace(" and ", " & ")),
    "brackets": lambda song, _: replace(song, title=re.sub(r" - ([^-]*)$", r" (\1)", song.title)),
    "punctuation": both(lambda it: re.sub("[.,!?'\"]", "", it) or it),
    "quotes": both(lambda it: it.replace("'", "’").replace(" - ", " – ")),
    "accents": both(unaccented),
    "upper case": both(str.upper),
    "lower case": both(str.lower),
}


def read_songs(data: Path, half: str) -> list[Song]:
    """One row for each recording: the file lists many under a single's id and an album's."""
    with (data / "tidytuesday_spotify/spotify_songs.csv").open(encoding="utf-8") as file:
        songs = [
            Song(
                *(row[f"track_{it}"] for it in ("id", "name", "artist", "album_name")),
                int(row["duration_ms"]),
            )
            for row in csv.DictReader(file)
            if row["track_artist"] != "NA"
        ]
    wanted = ["develop", "report"].index(half)
    return list(
        {it.names: it for it in songs if zlib.crc32(it.names[0].encode()) % 2 == wanted}.values()
    )


def changed(song: Song, rng: random.Random) -> tuple[str, Song]:
    kinds = sorted(rng.sample(list(CHANGES), rng.randint(1, 3)), key=list(CHANGES).index)
    for kind in kinds:
        song = CHANGES[kind](song, rng)
    album = song.album if rng.random() < 0.7 else "Greatest Hits"
    length = song.duration_ms + rng.randint(-2000, 2000)
    return " + ".join(kinds), replace(song, album=album, duration_ms=length)


def decoy(song: Song, songs: list[Song], rng: random.Random) -> tuple[str, Song]:
    """Half of them are as long as the original, and all claim its album."""
    if rng.random() < 0.5:
        song = replace(song, duration_ms=song.duration_ms + rng.randint(-30_000, 90_000))
    decoys = {
        "version": replace(song, title=song.title + rng.choice(VERSIONS)),
        "sequel": replace(song, title=song.title + rng.choice(SEQUELS)),
        "cover": replace(song, artist=rng.choice(songs).artist),
    }
    return rng.choice(list(decoys.items()))


def cases_of(songs: list[Song], owned: list[Song], rng: random.Random) -> Iterator[Case]:
    names = {song.names for song in owned}
    for song in owned:
        yield Case(*changed(song, rng), song.id)
        kind, other = decoy(song, songs, rng)
        if other.names not in names:
            yield Case(kind, other, None)
    # Real near misses: the remixes, edits and covers that the library happens to lack.
    yield from (Case("not owned", song, None) for song in songs if song.names not in names)


def matched_ids(owned: list[Song], cases: list[Case], columns: int) -> list[str]:
    """Import both as tables, the history with its first few columns, and see what was heard."""
    headers = ["time", "title", "artist", "album", "duration_ms"]
    times = range(FIRST_TIME, FIRST_TIME + SPACING * len(cases), SPACING)
    listens = [
        [at, *list(vars(it.heard).values())[1:]] for at, it in zip(times, cases, strict=True)
    ]
    tables = {
        "tracks.csv": [["track_id", *headers[1:]], *(vars(song).values() for song in owned)],
        "listens.csv": [row[:columns] for row in [headers, *listens]],
    }
    with TemporaryDirectory() as folder:
        for name, rows in tables.items():
            with Path(folder, name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        store = Store.open(Path(folder, "home"))
        import_paths(store, [Path(folder, name) for name in tables])
        data, _ = store.dataset()
        store.close()
    track_at = dict(zip(data.sequences.times, data.sequences.tracks.values, strict=True))
    return [data.catalog.ids[track_at[at]] for at in times]


def score(cases: list[Case], found: list[str], owned: dict[str, Song], *, list_errors: bool) -> str:
    right = wrong = 0
    for case, id_ in zip(cases, found, strict=True):
        taken = id_ if id_ in owned else None
        right += taken is not None and taken == case.truth
        wrong += taken not in (None, case.truth)
        if list_errors and taken != case.truth:
            pair = (f"{it.artist} | {it.title}" for it in (case.heard, owned[taken or case.truth]))
            print(f"  {'wrong' if taken else 'missed'} ({case.kind}): {' -> '.join(pair)}")
    precision, recall = right / (right + wrong), right / len(owned)
    return f"precision {precision:.2%} ({wrong} wrong), recall {recall:.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=["develop", "report"], default="report")
    parser.add_argument("--errors", action="store_true", help="list each one")
    options, rng = parser.parse_args(), random.Random(0)
    songs = read_songs(options.data, options.half)
    owned = {song.id: song for song in songs if rng.random() < OWNED_SHARE}
    cases = list(cases_of(songs, list(owned.values()), rng))
    print(f"{len(owned):,} owned tracks, each heard once, and {len(cases) - len(owned):,} decoys")
    for label, columns in {"names": 3, "names, album": 4, "names, album, length": 5}.items():
        found = matched_ids(list(owned.values()), cases, columns)
        print(f"{label:<22}{score(cases, found, owned, list_errors=options.errors)}")


if __name__ == "__main__":
    main()
