"""What the reader of every service's export has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from datetime import tzinfo
from typing import Any, ClassVar, NamedTuple

from tunehelm.catalog.mentions import Mention
from tunehelm.sources.histories.history import History
from tunehelm.sources.histories.rows import json_rows
from tunehelm.sources.members import Member


class Context(NamedTuple):
    """What a reader needs to know and an export does not say."""

    listener: str
    zone: tzinfo | None = None  # of times that name none, if the user gave one
    known_tracks: Callable[[], Iterable[Mention]] = tuple


class Reader(ABC):
    """One import has one reader of each kind, since an export's files explain one another."""

    source: ClassVar[str]
    format: ClassVar[str]

    def __init__(self, context: Context) -> None:
        self.history = History(self.source, context.listener)
        self.context = context

    @staticmethod
    @abstractmethod
    def recognises(head: str) -> bool:
        """Whether a file that begins with these ASCII characters is its own."""

    @abstractmethod
    def read(self, member: Member) -> None:
        """Add a file's rows to the history, or raise UnreadableError."""

    def json_rows(self, member: Member) -> Iterator[Any]:
        return json_rows(member.unicode(), self.history.report)

    def finish(self) -> None:  # noqa: B027 (most readers have nothing left to do)
        """Add the rows that had to wait for the other files."""
