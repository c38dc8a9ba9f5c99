"""A server's tracks as mentions, under ids that outlast the server's own."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from tunehelm.catalog.mentions import Mention
from tunehelm.catalog.records import Standing
from tunehelm.players.protocol import Item
from tunehelm.sources.folders.fingerprints import digest
from tunehelm.sources.folders.path_names import tags_from_path
from tunehelm.sources.folders.recognising import pair_up
from tunehelm.sources.folders.tags import mention_of
from tunehelm.store.offers import Held

_HASH_DIGITS = 12


class _Traits(NamedTuple):
    item_id: str
    path: str
    title: str
    names: Hashable
    place: int
    seconds: int
    mbid: str

    @classmethod
    def of(cls, mention: Mention, item_id: str) -> Self:
        return cls(
            item_id,
            next(iter(mention.points_to), ""),
            mention.title,
            (mention.title, mention.artists, mention.album),
            mention.place_on_album,
            round(mention.length_ms / 1000),
            mention.codes.mbid,
        )


# An id alone proves nothing, since a server that counts from 1 gives the old ones to other tracks.
_SURE: list[Callable[[_Traits], Hashable]] = [
    lambda it: (it.item_id, it.path, it.names),
    lambda it: it.path and (it.path, it.names, it.place, it.seconds),
    lambda it: (it.item_id, it.names),
    lambda it: it.path and (it.item_id, it.path),
]
_LIKELY: list[Callable[[_Traits], Hashable]] = [
    lambda it: (it.names, it.place, it.seconds),
    lambda it: it.path and (it.path, it.title),
    lambda it: it.path and (it.path, it.seconds),
    lambda it: it.mbid and (it.mbid, it.seconds),
    lambda it: (it.names, it.seconds),
    lambda it: it.seconds and (it.item_id, it.seconds),
]


def as_mention(item: Item) -> Mention:
    """Under the server's id, and read as a local file's tags are, so that the two agree."""
    said = mention_of(item.tags)
    if not said.title:
        path = PurePosixPath(item.path.replace("\\", "/") or item.id)
        said = said.filled_from(mention_of(tags_from_path([], path.stem)))
    return replace(
        said,
        id=item.id,
        standing=Standing.PLAYABLE,
        available=True,
        columns={
            **said.columns,
            **({"duration_ms": round(item.seconds * 1000.0, 0)} if item.seconds else {}),
        },
        points_to=(item.path,) if item.path else (),
    )


def recognised(listed: Sequence[Mention], held: Held) -> list[Mention]:
    """Each under the id that it had before, whatever a rescan did to its id, path or tags."""
    item_of = held.others | {id_: offer.item_id for id_, offer in held.offers.items()}
    left = {id_: _Traits.of(it, item_of.get(id_, "")) for id_, it in held.mentions.items()}
    arrived = [_Traits.of(mention, mention.id) for mention in listed]
    ids: dict[int, str] = {}
    pair_up(ids, arrived, left, _SURE)
    # A track that only others can play has not gone. It lies in a library that is theirs alone.
    left = {id_: it for id_, it in left.items() if id_ in held.offers or id_ not in held.others}
    pair_up(ids, arrived, left, _LIKELY)
    taken = set(held.mentions)
    named = [ids.get(at) or _new_id(it, taken) for at, it in enumerate(arrived)]
    return [
        it if it.id == id_ else replace(it, id=id_) for it, id_ in zip(listed, named, strict=True)
    ]


def _new_id(traits: _Traits, taken: set[str]) -> str:
    """The server's own, unless that is a path, which not every listener may see."""
    id_ = traits.item_id
    while id_ in taken or id_ == traits.path:
        id_ = digest(id_, len(taken) * (id_ in taken))[:_HASH_DIGITS]
    taken.add(id_)
    return id_
