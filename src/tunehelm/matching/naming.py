"""Giving each track its public id."""

from collections import Counter
from collections.abc import Mapping

from tunehelm.catalog.assembly import public_ids
from tunehelm.catalog.records import Standing
from tunehelm.matching.evidence import Basis
from tunehelm.matching.profiles import Profile, Rank
from tunehelm.matching.resolving import Group


def name_tracks(groups: list[Group], profiles: Mapping[int, Profile]) -> dict[str, Group]:
    """The tracks by their ids. A bare id in a table joins the track that already answers to it."""
    bare = [group for group in groups if _is_bare_id(group, profiles)]
    if bare:
        named = [group for group in groups if not _is_bare_id(group, profiles)]
        answering = _aliases(named, profiles) | _by_id(named, profiles)
        groups = named
        for group in bare:
            [member] = group.members
            if track := answering.get(profiles[member].mention.id):
                track.members.append(member)
                track.bases[member] = Basis.TRACK_ID
            else:
                groups.append(group)
    return _by_id(groups, profiles)


def _is_bare_id(group: Group, profiles: Mapping[int, Profile]) -> bool:
    head = profiles[group.members[0]]
    unnamed = head.mention.standing == Standing.PLACEHOLDER
    return len(group.members) == 1 and head.rank == Rank.OWN and unnamed


def _aliases(groups: list[Group], profiles: Mapping[int, Profile]) -> dict[str, Group | None]:
    """The ids that each track would have had with fewer sources; None where two share one."""
    aliases: dict[str, Group | None] = {}
    for group in groups:
        for profile in map(profiles.__getitem__, group.members):
            mention = profile.mention
            for alias in (mention.id, mention.wanted_id, f"{profile.source}:{mention.id}"):
                aliases[alias] = group if aliases.get(alias, group) is group else None
    return aliases


def _by_id(groups: list[Group], profiles: Mapping[int, Profile]) -> dict[str, Group]:
    heads = [profiles[group.members[0]] for group in groups]
    # The album is left out of an id that is made of names, unless another track then shares it.
    wanted = [(head.source, head.mention.wanted_id) for head in heads]
    sharing = Counter(wanted)
    ids = [
        want[1] if sharing[want] == 1 else head.mention.id
        for head, want in zip(heads, wanted, strict=True)
    ]
    claims = [(head.mention.standing >= Standing.HEARD) * len(Rank) - head.rank for head in heads]
    public = public_ids(ids, [head.source for head in heads], claims)
    return dict(zip(public, groups, strict=True))
