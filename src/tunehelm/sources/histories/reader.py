"""What the reader of every service's export has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from typing import Any, ClassVar

from tunehelm.sources.histories.history import NO_TIME, History, LeftOutError
from tunehelm.sources.histories.rows import json_rows
from tunehelm.sources.members import Member


class Reader(ABC):
    """One import has one reader of each kind, since an export's files explain one another."""

    source: ClassVar[str]
    format: ClassVar[str]

    def __init__(self, listener: str, zone: tzinfo | None) -> None:
        self.history = History(self.source, listener)
        self.zone = zone  # of a log in local time; None for this machine's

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


def iso_seconds(text: str) -> float:
    """Unix seconds from ISO 8601, which is in UTC unless it says otherwise."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise LeftOutError(NO_TIME) from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
