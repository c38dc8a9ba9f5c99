"""What a listener has said and done that the model does not hold. It is read for each query."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tunehelm.catalog.arrays import Bools
from tunehelm.catalog.dataset import OWNER, Marks

BanKind = Literal["track", "artist", "genre", "folder"]


class Ban(NamedTuple):
    kind: BanKind
    name: str  # a track's id, an artist, a genre, or a folder's absolute path


@dataclass(frozen=True)
class Lately:
    listener: str = OWNER  # as the store spells it
    is_stored: bool = False  # the store knows this listener, even if the model does not
    plays: Marks = field(default_factory=Marks)
    skips: Marks = field(default_factory=Marks)
    ratings: Marks = field(default_factory=Marks)
    bans: tuple[Ban, ...] = ()
    playable_on: Callable[[str], Bools] | None = None  # the tracks of a player, by its name
    withdrawn: tuple[int, ...] = ()  # tracks that the model still offers, and the store does not
    logged: Callable[[float, float], Marks] | None = None  # every source's plays between two times
