"""Keeping `identities` in step with the mentions.

Matching only relates mentions that share a key, an id or a verdict. So after a change it is run
again on the mentions that those lead to, and gives what a run on the whole store would.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select

from tunehelm.catalog.mentions import Mention, standing_of
from tunehelm.catalog.records import Standing
from tunehelm.matching.naming import name_tracks
from tunehelm.matching.profiles import Profile, Rank
from tunehelm.matching.resolving import Group, Verdict, resolve
from tunehelm.store import bulk
from tunehelm.store.dialects import insert_rows
from tunehelm.store.mentions import read_mentions, read_sources
from tunehelm.store.schema.core import identities, match_keys, mentions, sources, verdicts
from tunehelm.store.totals import forget_totals

# Profiles that are kept for linking rather than read again: about 150 MB.
_MOST_RECENT = 80_000


class Identity(NamedTuple):
    """A row of `identities`."""

    mention_id: int
    track_id: str
    head_id: int
    basis: int
    doubtful: bool
    standing: int
    song: int
    length_ms: int

    @property
    def as_counted(self) -> tuple[int, ...]:
        """What the totals of anyone who has heard it depend on."""
        return self.head_id, self.standing == Standing.PLAYABLE, self.song, self.length_ms


class Linker:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._first_new = bulk.next_id(connection, mentions)
        self._added: list[int] = []  # each stands as a track of its own so far
        self._unsettled: set[int] = set()
        self.has_renamed = False  # whether a mention that was there before has a new track id
        self._recent: dict[int, Profile] = {}  # of those just written

    def note(
        self, source: str, added: Mapping[int, Mention], updated: Mapping[int, Mention]
    ) -> None:
        """Take in a block of mentions that have just been written."""
        if updated:
            self.unsettle(updated)
            old_keys = delete(match_keys).where(match_keys.c.mention_id.in_(list(updated)))
            self._connection.execute(old_keys)
        profiles = {id_: Profile(source, said) for id_, said in {**added, **updated}.items()}
        keys = {(_number(key), id_) for id_, profile in profiles.items() for key in profile.keys}
        insert_rows(self._connection, match_keys, sorted(keys))
        alone = [
            (id_, it.wanted_id, id_, 0, False, *_facts(it.wanted_id, [profiles[id_]]))
            for id_, it in added.items()
        ]
        insert_rows(self._connection, identities, alone)
        self._added += added
        room = len(self._recent) < _MOST_RECENT
        self._recent |= {id_: it for id_, it in profiles.items() if room or id_ in self._recent}

    def unsettle(self, ids: Iterable[int]) -> None:
        """Have these mentions linked again. Call it before what relates them is taken away."""
        self._unsettled.update(ids := list(ids))
        for block in bulk.blocks(ids):
            self._unsettled |= _neighbours(self._connection, block)

    def link(self) -> None:
        done: set[int] = set()
        for block in bulk.blocks(sorted(self._unsettled.union(self._added))):
            fresh = [id_ for id_ in block if id_ not in done]
            related = _related(self._connection, fresh) | self._unsettled.intersection(fresh)
            done |= related
            self._settle(sorted(related))
        self._added, self._unsettled = [], set()

    def _settle(self, ids: list[int]) -> None:
        profiles = read_profiles(self._connection, [it for it in ids if it not in self._recent])
        profiles |= {id_: self._recent.pop(id_) for id_ in ids if id_ in self._recent}
        groups = resolve(profiles, sorted(_verdicts(self._connection, ids)))
        new = {
            row.mention_id: row
            for track_id, group in name_tracks(groups, profiles).items()
            for row in _identities(track_id, group, profiles)
        }
        for block in bulk.blocks(list(new)):
            stored = select(identities).where(identities.c.mention_id.in_(block))
            rows = map(Identity._make, bulk.read_rows(self._connection, stored))
            old = {row.mention_id: row for row in rows if row != new[row.mention_id]}
            changed, earlier = list(old), [id_ for id_ in old if id_ < self._first_new]
            self.has_renamed |= any(old[id_].track_id != new[id_].track_id for id_ in earlier)
            self._connection.execute(delete(identities).where(identities.c.mention_id.in_(changed)))
            insert_rows(self._connection, identities, [new[id_] for id_ in changed])
            if any(old[id_].as_counted != new[id_].as_counted for id_ in earlier):
                forget_totals(self._connection)


def read_profiles(connection: Connection, ids: Sequence[int]) -> dict[int, Profile]:
    profiles = {}
    for block in bulk.blocks(ids):
        wanted = mentions.c.id.in_(block)
        source = read_sources(connection, wanted)
        for id_, mention in read_mentions(connection, wanted).items():
            profiles[id_] = Profile(source[id_], mention)
    return profiles


def _identities(track_id: str, group: Group, profiles: Mapping[int, Profile]) -> Iterator[Identity]:
    head_id = group.members[0]
    facts = _facts(track_id, [profiles[id_] for id_ in group.members])
    yield Identity(head_id, track_id, head_id, 0, False, *facts)
    for id_ in group.members[1:]:
        basis = group.bases.get(id_) or group.bases[head_id]
        yield Identity(id_, track_id, head_id, int(basis), id_ in group.doubtful, *facts)


def _facts(track_id: str, members: Sequence[Profile]) -> tuple[int, int, int]:
    """A track's standing, song and length. Each is by the first of its mentions to say."""
    title, artist, length_ms = members[0].title, "", 0
    for member in reversed(members):
        said = member.mention
        title = member.title if said.title else title
        artist = said.artists[0] if said.artists else artist
        length_ms = member.length_ms or length_ms
    standing = standing_of([it.mention for it in members], own=members[0].rank == Rank.OWN)
    return int(standing), _number(title.song_by(artist) or track_id), length_ms


def _related(connection: Connection, ids: Collection[int]) -> set[int]:
    """All that these mentions lead to. One that is related to no other is left out."""
    found: set[int] = set()
    seen, frontier = set(ids), sorted(ids)
    while frontier:
        for block in bulk.blocks(frontier):
            found |= _neighbours(connection, block)
        frontier = sorted(found - seen)
        seen |= found
    return found


def _neighbours(connection: Connection, ids: Sequence[int]) -> set[int]:
    """Both ends of each tie that these mentions have."""
    wanted = select(match_keys.c.key).where(match_keys.c.mention_id.in_(ids))
    keyed = select(match_keys.c.key, match_keys.c.mention_id).where(match_keys.c.key.in_(wanted))
    found = _sharing(bulk.read_rows(connection, keyed))
    for verdict in _verdicts(connection, ids):
        found |= {verdict.mention, verdict.other}
    return found | _rivals_for_an_id(connection, ids)


def _rivals_for_an_id(connection: Connection, ids: Sequence[int]) -> set[int]:
    """A track may come to be called "id" or "source:id", and another source may use either."""
    name_of = {row.id: row.name for row in connection.execute(select(sources))}
    if len(name_of) == 1:
        return set()
    query = select(mentions.c.id, mentions.c.source_id, mentions.c.outside_id)
    claims = set()
    for id_, source, outside_id in bulk.read_rows(connection, query.where(mentions.c.id.in_(ids))):
        prefix, _, rest = outside_id.partition(":")
        forms = [outside_id, f"{name_of[source]}:{outside_id}"]
        claims |= {(form, id_) for form in forms + [rest] * (prefix in name_of.values())}
    for block in bulk.blocks(list({form for form, _ in claims})):
        rows = bulk.read_rows(connection, query.where(mentions.c.outside_id.in_(block)))
        claims |= {(outside_id, id_) for id_, _, outside_id in rows}
    return _sharing(claims)


def _sharing(pairs: Iterable[tuple[Any, ...]]) -> set[int]:
    """Of distinct (key, mention) pairs, the mentions whose key another has too."""
    first: dict[object, Any] = {}
    found = set()
    for key, id_ in pairs:
        if first.setdefault(key, id_) != id_:
            found |= {first[key], id_}
    return found


def _verdicts(connection: Connection, ids: Sequence[int]) -> set[Verdict]:
    """There are few, since a person gives each one."""
    wanted = set(ids)
    rows = map(Verdict._make, connection.execute(select(verdicts)))
    return {verdict for verdict in rows if verdict.mention in wanted or verdict.other in wanted}


def _number(text: str) -> int:
    """A hash of 52 bits, which a float holds exactly."""
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest()) >> 4
