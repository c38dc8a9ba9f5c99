"""Grouping mentions into tracks.

Mentions are placed from the best known to the least, in an order that follows from what they say.
So the result depends on the set of mentions alone, and never on when each arrived.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from tunehelm.matching.evidence import Basis, Evidence, compare, lengths_differ
from tunehelm.matching.profiles import Profile, Rank

# More tracks than this under one key means a filler, such as one ISRC on a whole collection.
_MOST_CANDIDATES = 200


class Verdict(NamedTuple):
    """The user's word on two mentions."""

    mention: int
    other: int
    same: bool


@dataclass(eq=False)
class Group:
    """One track's mentions, with the head first."""

    members: list[int] = field(default_factory=list)
    bases: dict[int, Basis] = field(default_factory=dict)  # for all but the head
    doubtful: set[int] = field(default_factory=set)


class _Option(NamedTuple):
    weight: tuple[Any, ...]
    evidence: Evidence
    group: Group


def resolve(profiles: Mapping[int, Profile], verdicts: Sequence[Verdict] = ()) -> list[Group]:
    resolver = _Resolver(profiles, verdicts)
    ordered = sorted(profiles, key=resolver.turn)
    for _, tier in groupby(ordered, key=resolver.tier):
        resolver.place(list(tier))
    for group in resolver.groups:
        group.members.sort(key=lambda id_: _seniority(profiles[id_]))
    return resolver.groups


def _seniority(profile: Profile) -> tuple[Any, ...]:
    mention = profile.mention
    unnamed = not profile.named
    return profile.rank, unnamed, not mention.has_id, profile.source, len(mention.id), mention.id


class _Resolver:
    def __init__(self, profiles: Mapping[int, Profile], verdicts: Sequence[Verdict]) -> None:
        self.profiles = profiles
        self.groups: list[Group] = []
        self._group_of: dict[int, Group] = {}
        self._placed: dict[str, list[int]] = defaultdict(list)
        self._linked: dict[int, list[int]] = defaultdict(list)
        self._split: dict[int, set[int]] = defaultdict(set)
        self._judged = {verdict.mention for verdict in verdicts}
        for one, other, same in verdicts:
            for start, end in ((one, other), (other, one)):
                self._linked[start].append(end) if same else self._split[start].add(end)

    def tier(self, id_: int) -> tuple[Any, ...]:
        """Those that say more go first, so that the vaguer ones can find them."""
        profile = self.profiles[id_]
        if profile.rank <= Rank.SERVED:
            return profile.rank, profile.source
        mention = profile.mention
        lacks = [
            not it for it in (profile.paths, mention.length_ms, any(mention.codes), profile.album)
        ]
        return Rank.LISTED, not profile.named, id_ not in self._judged, *lacks

    def turn(self, id_: int) -> tuple[Any, ...]:
        return self.tier(id_), _seniority(self.profiles[id_])

    def place(self, tier: list[int]) -> None:
        """Where two files want one row of a table, the better match has it."""
        options = {id_: self._options(id_, self._placed) for id_ in tier}
        claims = [(id_, option) for id_ in tier for option in options[id_]]
        for id_, option in sorted(claims, key=lambda claim: claim[1].weight, reverse=True):
            if id_ not in self._group_of and self._admits(option, id_):
                self._join(id_, option, options[id_])
        peers: dict[str, list[int]] = defaultdict(list)
        self._index((id_ for id_ in tier if id_ in self._group_of), peers)
        for id_ in tier:
            if id_ not in self._group_of:
                self._place_among(id_, peers)
                self._index([id_], peers)
        self._index(tier, self._placed)

    def _place_among(self, id_: int, peers: Mapping[str, list[int]]) -> None:
        options = [] if self.profiles[id_].rank == Rank.OWN else self._options(id_, peers)
        best = next((option for option in options if self._admits(option, id_)), None)
        if best:
            self._join(id_, best, options)
        else:
            self.groups.append(Group())
            self._add(id_, self.groups[-1])

    def _index(self, ids: Iterable[int], index: dict[str, list[int]]) -> None:
        for id_ in ids:
            for key in self.profiles[id_].keys:
                if len(index[key]) < _MOST_CANDIDATES:
                    index[key].append(id_)

    def _options(self, id_: int, index: Mapping[str, list[int]]) -> list[_Option]:
        """The tracks that this mention may be, best first."""
        profile = self.profiles[id_]
        others = {other for key in profile.keys for other in index.get(key, ())}
        best: dict[Group, _Option] = {}
        for other in sorted(others, key=lambda it: _seniority(self.profiles[it])):
            if (evidence := compare(profile, self.profiles[other])) is None:
                continue
            group = self._group_of[other]
            if evidence.basis <= Basis.NAMES and self._too_long(profile, other, group):
                continue
            same_title = profile.mention.title == self.profiles[other].mention.title
            playable = any(self.profiles[it].mention.is_playable for it in group.members)
            weight = *evidence, same_title and other in self._judged, playable, same_title
            if group not in best or weight > best[group].weight:
                best[group] = _Option(weight, evidence, group)
        return sorted(best.values(), key=lambda option: option.weight, reverse=True)

    def _too_long(self, profile: Profile, other: int, group: Group) -> bool:
        """A mention with no length must not bridge two that differ."""
        head = self.profiles[group.members[0]]
        return other not in self._judged and lengths_differ(profile, head)

    def _admits(self, option: _Option, id_: int) -> bool:
        members = option.group.members
        if any(not self._split[it].isdisjoint(members) for it in self._linked_with(id_)):
            return False
        profile = self.profiles[id_]
        if profile.rank == Rank.LISTED:  # a data set's ids stay its own
            head = self.profiles[members[0]]
            twins = (head.rank, head.source) == (profile.rank, profile.source)
            return (
                not twins or option.evidence.basis >= Basis.CODE or bool(head.mention.codes.spotify)
            )
        if profile.rank == Rank.PASSING:
            return True
        copies = [self.profiles[it] for it in members if self.profiles[it].source == profile.source]
        return all(compare(profile, copy) for copy in copies if copy.rank == profile.rank)

    def _join(self, id_: int, option: _Option, options: list[_Option]) -> None:
        evidence, group = option.evidence, option.group
        rivals = [it.group for it in options if it.group is not group and it.evidence == evidence]
        if evidence.basis == Basis.SIMILAR_NAMES or any(self._unlike(group, it) for it in rivals):
            group.doubtful.add(id_)
        group.bases[id_] = evidence.basis
        self._add(id_, group)

    def _unlike(self, group: Group, rival: Group) -> bool:
        """A choice between two copies of one recording is no cause for doubt."""
        return lengths_differ(self.profiles[group.members[0]], self.profiles[rival.members[0]])

    def _add(self, id_: int, group: Group) -> None:
        for member in self._linked_with(id_):
            second_own = group.members and self.profiles[member].rank == Rank.OWN
            if member in self._group_of or (second_own and member != id_):
                continue
            self._group_of[member] = group
            group.members.append(member)
            if member != id_:
                group.bases[member] = Basis.USER

    def _linked_with(self, id_: int) -> list[int]:
        """This mention, and all that the user has linked to it."""
        found = [id_]
        for member in found:
            found += [other for other in self._linked.get(member, ()) if other not in found]
        return found
