"""Accounts that keep a listener's history, and hand it out a page at a time."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from tunehelm.errors import InputError
from tunehelm.players.fields import Json
from tunehelm.players.http import Http
from tunehelm.players.protocol import Service


class Page(NamedTuple):
    listens: list[Json]  # as the service words them
    through: int  # Unix seconds: with this page, every listen before then has been given


class Account(Service):
    public_address: str
    api_path: str

    def __init__(self, address: str, user: str) -> None:
        if not user:
            raise InputError("Give the account's name, with --user.")
        self._http = Http(address or self.public_address, without=(self.api_path,))
        self.address, self._user = self._http.address, user

    @abstractmethod
    def pages(self, since: int) -> Iterator[Page]:
        """The listens from that second on, the oldest page first. Some may come twice."""

    def close(self) -> None:
        self._http.close()
