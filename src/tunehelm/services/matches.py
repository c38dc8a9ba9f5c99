"""Reviewing which entries were taken to be which tracks, and correcting that.

To the user a mention is an "entry", and its id in the store is the entry's number.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection

from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import InputError
from tunehelm.matching.candidates import Candidates, difference
from tunehelm.matching.evidence import Basis
from tunehelm.matching.profiles import Profile, Rank
from tunehelm.matching.resolving import Verdict
from tunehelm.mixing.meanings import interpret
from tunehelm.store import Store, reviewing
from tunehelm.store.linking import Identity, read_profiles

MOST_LISTED = 10_000
_LIST_THEM = "To list them: tunehelm matches"
_BASES = {
    0: "",
    Basis.SIMILAR_NAMES: "similar names",
    Basis.NAMES: "names",
    Basis.PATH_END: "end of path",
    Basis.CODE: "ISRC or MusicBrainz id",
    Basis.SPOTIFY_ID: "Spotify id",
    Basis.PATH: "path",
    Basis.TRACK_ID: "track id",
    Basis.USER: "your link",
}


class Entry(BaseModel):
    """What one source said about a track."""

    number: int
    source: str
    title: str
    artists: list[str]
    album: str
    duration_ms: int | None
    path: str
    track_id: str  # of the track that it now belongs to
    matched_by: str  # empty where the track is named after this entry


class Candidate(Entry):
    difference: str


class Question(Entry):
    state: Literal["doubtful", "unmatched"]
    plays: int
    candidates: list[Candidate]  # for a doubtful entry, the track that it has comes first


class Matches(BaseModel):
    doubtful: int
    unmatched: int
    entries: list[Question]  # the most played of them


class Decision(Entry):
    kind: Literal["link", "split"]


def open_questions(store: Store, top: int) -> Matches:
    if not 1 <= top <= MOST_LISTED:
        raise InputError(f"Cannot list {top:,} entries. Ask for 1 to {MOST_LISTED:,}.")
    with store.transaction() as connection:
        rows = reviewing.read_open_questions(connection)
        doubtful = [row.mention_id for row in rows if row.doubtful]
        entries = _most_played(connection, rows, doubtful, top) if rows else []
    return Matches(doubtful=len(doubtful), unmatched=len(rows) - len(doubtful), entries=entries)


def entries_of(store: Store, track_id: str) -> list[Entry]:
    with store.transaction() as connection:
        return _entries(connection, [it.mention_id for it in _members(connection, track_id)])


def decisions(store: Store) -> list[Decision]:
    with store.transaction() as connection:
        verdicts = reviewing.read_verdicts(connection)
        linked = {verdict.mention for verdict in verdicts if verdict.same}
        return [
            Decision(**vars(entry), kind="link" if entry.number in linked else "split")
            for entry in _entries(connection, sorted({verdict.mention for verdict in verdicts}))
        ]


def link(store: Store, number: int, track_id: str) -> Entry:
    with store.writing() as writer:
        connection = writer.connection
        entry, head = _identity(connection, number), _members(connection, track_id)[0].mention_id
        if number == head:
            raise InputError(f"Entry {number} is the track {track_id!r} itself. Name another one.")
        said = [Verdict(number, head, True)]
        if entry.head_id not in (number, head):
            said.append(Verdict(number, entry.head_id, False))
        reviewing.replace_verdicts(writer, number, said)
        now = reviewing.identities_of(connection, [number, head])
        if now[number].head_id != now[head].head_id:
            raise InputError(
                f"{entry.track_id!r} and {track_id!r} are two rows of your tables, and those stay "
                "two tracks. To make them one, give them one track_id."
            )
        return _entries(connection, [number])[0]


def split(store: Store, number: int) -> Entry:
    with store.writing() as writer:
        connection = writer.connection
        entry = _identity(connection, number)
        members = [it.mention_id for it in _members(connection, entry.track_id)]
        if number == entry.head_id:
            advice = f"Split another of its entries from it: tunehelm matches show {entry.track_id}"
            raise InputError(
                f"The track {entry.track_id!r} is named after entry {number}. "
                + (advice if len(members) > 1 else "It has no other entry to be split from.")
            )
        profiles = read_profiles(connection, members)
        held = {id_ for id_ in members if profiles[id_].rank <= Rank.SERVED} | {entry.head_id}
        # Where it has moved to a second candidate, the first one stays refused.
        verdicts = reviewing.read_verdicts(connection)
        held |= {it.other for it in verdicts if it.mention == number and not it.same}
        said = [Verdict(number, other, False) for other in sorted(held - {number})]
        reviewing.replace_verdicts(writer, number, said)
        return _entries(connection, [number])[0]


def undo(store: Store, number: int) -> Entry:
    with store.writing() as writer:
        _identity(writer.connection, number)
        if not reviewing.replace_verdicts(writer, number, []):
            raise InputError(f"You have not linked or split entry {number}. {_LIST_THEM} decided")
        return _entries(writer.connection, [number])[0]


def find_track(store: Store, data: Callable[[], Dataset], words: str) -> str:
    """The id of the track with this id, path or names."""
    with store.transaction() as connection:
        if words.isprintable() and reviewing.members_of(connection, words):
            return words
    library = data()
    meaning, _ = interpret(library, words)
    if meaning.kind != "track":
        raise InputError(f"{words!r} is the {meaning.kind} {meaning.name!r}. Name one track.")
    return library.catalog.ids[meaning.tracks[0]]


def _most_played(
    connection: Connection, rows: list[Identity], doubtful: Sequence[int], top: int
) -> list[Question]:
    plays = reviewing.read_plays(connection, doubtful)
    rows = sorted(rows, key=lambda row: (-plays[row.mention_id], row.track_id))[:top]
    profiles = read_profiles(connection, [row.mention_id for row in rows])
    heads, names = reviewing.read_offered(connection)
    candidates, questions = Candidates(names), []
    for row in rows:
        profile = profiles[row.mention_id]
        likely = [row.head_id] * row.doubtful + [heads[at] for at in candidates.like(profile)]
        questions.append(
            Question(
                **vars(_entry(row, profile)),
                state="doubtful" if row.doubtful else "unmatched",
                plays=int(plays[row.mention_id]),
                candidates=[
                    Candidate(**vars(_entry(other, said)), difference=difference(profile, said))
                    for other, said in _described(connection, list(dict.fromkeys(likely)))
                ],
            )
        )
    return questions


def _identity(connection: Connection, number: int) -> Identity:
    if not 0 < number < 2**31 or not (found := reviewing.identities_of(connection, [number])):
        raise InputError(f"No entry has the number {number}. {_LIST_THEM}")
    return found[number]


def _members(connection: Connection, track_id: str) -> list[Identity]:
    if not (members := reviewing.members_of(connection, track_id)):
        raise InputError(f"No track has the id {track_id!r}. Give its id, its path or its names.")
    return members


def _described(connection: Connection, ids: list[int]) -> Iterable[tuple[Identity, Profile]]:
    rows, profiles = reviewing.identities_of(connection, ids), read_profiles(connection, ids)
    return [(rows[id_], profiles[id_]) for id_ in ids]


def _entries(connection: Connection, ids: list[int]) -> list[Entry]:
    return [_entry(*pair) for pair in _described(connection, ids)]


def _entry(row: Identity, profile: Profile) -> Entry:
    mention = profile.mention
    return Entry(
        number=row.mention_id,
        source=profile.source,
        title=mention.title,
        artists=list(mention.artists),
        album=mention.album,
        duration_ms=mention.length_ms or None,
        path=profile.paths[0].text if profile.paths else "",
        track_id=row.track_id,
        matched_by=_BASES[row.basis],
    )
