"""Grouping mentions into tracks.

Mentions are placed from the best known to the least, in an order that follows from what they say.
So the result depends on the set of mentions alone, and never on when each arrived.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tunehelm.matching.agreement import other_guests
from tunehelm.matching.evidence import Basis, Evidence, compare, lengths_differ
from tunehelm.matching.index import Index
from tunehelm.matching.profiles import Profile, Rank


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
    copies: dict[str, Profile] = field(default_factory=dict)  # each source's first file or the like


class _Option(NamedTuple):
    weight: tuple[Any, ...]
    evidence: Evidence
    group: Group


def resolve(profiles: Mapping[int, Profile], verdicts: Sequence[Verdict] = ()) -> list[Group]:
    resolver = _Resolver(profiles, verdicts)
    tiers = defaultdict(list)
    for id_ in sorted(profiles, key=lambda id_: profiles[id_].seniority):
        tiers[resolver.tier(id_)].append(id_)
    for tier in sorted(tiers):
        resolver.place(tiers[tier])
    for group in resolver.groups:
        group.members.sort(key=lambda id_: profiles[id_].seniority)
    return resolver.groups


class _Resolver:
    def __init__(self, profiles: Mapping[int, Profile], verdicts: Sequence[Verdict]) -> None:
        self.profiles = profiles
        self.groups: list[Group] = []
        self._group_of: dict[int, Group] = {}
        self._placed = Index(profiles)
        self._linked: dict[int, list[int]] = defaultdict(list)
        self._split: dict[int, list[int]] = defaultdict(list)
        self._judged = {verdict.mention for verdict in verdicts}
        for one, other, same in verdicts:
            for start, end in ((one, other), (other, one)):
                (self._linked if same else self._split)[start].append(end)

    def tier(self, id_: int) -> tuple[Any, ...]:
        """Those that say more go first, so that the vaguer ones can find them."""
        profile = self.profiles[id_]
        if profile.rank <= Rank.SERVED:
            return profile.rank, profile.source
        said = profile.paths, profile.length_ms, any(profile.mention.codes), profile.album
        return Rank.LISTED, not profile.named, id_ not in self._judged, *(not it for it in said)

    def place(self, tier: list[int]) -> None:
        """Where two files want one row of a table, the better match has it."""
        options = {id_: self._options(id_, self._placed) for id_ in tier}
        claims = [(id_, option) for id_ in tier for option in options[id_]]
        for id_, option in sorted(claims, key=lambda claim: claim[1].weight, reverse=True):
            if id_ not in self._group_of and self._admits(option, id_):
                self._join(id_, option, options[id_])
        peers = Index(self.profiles, among_copies=self.profiles[tier[0]].rank <= Rank.SERVED)
        for id_ in sorted(tier, key=lambda id_: id_ not in self._group_of):
            if id_ not in self._group_of:
                self._place_among(id_, peers)
            peers.add(id_, self._group_of[id_])
        for id_ in tier:
            self._placed.add(id_, self._group_of[id_])

    def _place_among(self, id_: int, peers: Index) -> None:
        options = [] if self.profiles[id_].rank == Rank.OWN else self._options(id_, peers)
        best = next((option for option in options if self._admits(option, id_)), None)
        if best:
            self._join(id_, best, options)
        else:
            self.groups.append(Group())
            self._add(id_, self.groups[-1])

    def _options(self, id_: int, index: Index) -> list[_Option]:
        """The tracks that this mention may be, best first."""
        profile = self.profiles[id_]
        best: dict[Group, _Option] = {}
        for other in index.near(id_):
            if (evidence := compare(profile, self.profiles[other])) is None:
                continue
            group = self._group_of[other]
            if evidence.basis <= Basis.NAMES and self._head_differs(profile, other, group):
                continue
            same_title = profile.mention.title == self.profiles[other].mention.title
            playable = any(copy.mention.is_playable for copy in group.copies.values())
            # The user's word on one mention holds for later ones that are spelt like it.
            weight = *evidence, same_title and other in self._judged, playable, same_title
            if group not in best or weight > best[group].weight:
                best[group] = _Option(weight, evidence, group)
        return sorted(best.values(), key=lambda option: option.weight, reverse=True)

    def _head_differs(self, profile: Profile, other: int, group: Group) -> bool:
        """A mention with no length, or no guests, must not bridge two that differ in them."""
        head = self.profiles[group.members[0]]
        return other not in self._judged and (
            lengths_differ(profile, head) or other_guests(profile, head)
        )

    def _admits(self, option: _Option, id_: int) -> bool:
        group, profile = option.group, self.profiles[id_]
        refused = (other for it in self._linked_with(id_) for other in self._split.get(it, ()))
        if any(self._group_of.get(other) is group for other in refused):
            return False
        if profile.rank == Rank.LISTED and not profile.mention.codes.spotify:
            head = self.profiles[group.members[0]]
            # A data set's ids stay its own. Spotify has several for one recording.
            twins = (head.rank, head.source) == (profile.rank, profile.source)
            return not twins or option.evidence.basis >= Basis.CODE
        copy = group.copies.get(profile.source) if profile.mention.is_copy else None
        return copy is None or compare(profile, copy) is not None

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
            if (profile := self.profiles[member]).mention.is_copy:
                group.copies.setdefault(profile.source, profile)
            if member != id_:
                group.bases[member] = Basis.USER

    def _linked_with(self, id_: int) -> list[int]:
        """This mention, and all that the user has linked to it."""
        found = [id_]
        for member in found:
            found += [other for other in self._linked.get(member, ()) if other not in found]
        return found
