"""Whether a transaction has changed anything."""

from collections.abc import Iterable


class Changes:
    """A sum over the rows written, less the rows that they replaced.

    Two files that disagree overwrite each other on every import. Their updates cancel here, so
    that repeating such an import is still no change.
    """

    def __init__(self) -> None:
        self._added = 0
        self._balance = 0

    def add(self, rows: int) -> None:
        self._added += rows

    def replace(self, old: Iterable[object], new: Iterable[object]) -> None:
        """Each row must print its key and its values."""
        self._balance += sum(hash(repr(row)) for row in new) - sum(hash(repr(row)) for row in old)

    def __bool__(self) -> bool:
        return bool(self._added or self._balance)
