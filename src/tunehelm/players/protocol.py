"""What every server is asked, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO, ClassVar, NamedTuple
from unicodedata import category

from tunehelm.errors import InputError

LONGEST_NAME = 100


class ServerError(InputError):
    """A server did not do what was asked. The message holds no secret."""


class LoginError(ServerError):
    """The password or token was refused."""


class RefusedError(ServerError):
    """The server is working, but does not have or allow what was asked for."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True, slots=True)
class Item:
    """A server's track, as one login sees it."""

    id: str
    tags: dict[str, list[str]]  # under the names that a file's tags have
    path: str = ""  # on the server, which may have made it up from the tags
    seconds: float = 0
    rating: float | None = None  # from -1 to 1
    plays: int = 0
    skips: int = 0
    last_played: float | None = None  # Unix seconds


class Playlist(NamedTuple):
    id: str
    name: str
    is_marked: bool = False  # as made by tunehelm


class Service(ABC):
    """Anything that a listener has a login for."""

    secret_name: ClassVar[str] = "password"
    needs_secret: ClassVar[bool] = True
    address: str  # in one spelling, however it was typed

    @abstractmethod
    def __init__(self, address: str, user: str) -> None:
        """Check the arguments, and send nothing."""

    @abstractmethod
    def log_in(self, secret: str) -> str:
        """Test the secret. Returns what `resume` needs: that, or a token given in exchange."""

    def resume(self, kept: str) -> None:
        self.log_in(kept)

    @abstractmethod
    def close(self) -> None: ...


class Player(Service):
    """A service with tracks and playlists. Their ids are the server's own."""

    @abstractmethod
    def libraries(self) -> dict[str, str]:
        """The name of each music library, by its id."""

    @abstractmethod
    def items(self, libraries: Sequence[str] | None) -> Iterator[Item]:
        """Every track in these libraries, or else in all."""

    def confirm_gone(self, missing: Sequence[str], present: str) -> set[str]:
        """Which of the tracks that `items` lacked are surely gone. `present` is one that it had.

        All of them, for a server that says how many tracks to expect.
        """
        return set(missing)

    def plays(self, since: float) -> Iterator[tuple[str, float]]:
        """Each play's track and Unix time, from a server that keeps more than the last one."""
        return iter(())

    @abstractmethod
    def playlists(self) -> list[Playlist]:
        """Those that this login owns."""

    @abstractmethod
    def entries(self, playlist: str) -> list[str]: ...

    @abstractmethod
    def create(self, name: str, items: Sequence[str]) -> str:
        """Make a private playlist, marked where the server can hold a mark. Returns its id."""

    @abstractmethod
    def replace(self, playlist: str, items: Sequence[str]) -> None:
        """No old entry may go before the server has taken the new ones."""


class Streamer(Player):
    """A player that hands out its audio."""

    @abstractmethod
    def download(self, item: str, file: BinaryIO) -> None:
        """Write the track's own file. The server does not count that as a play."""


def rating_of(stars: float, *, liked: bool = False) -> float | None:
    """From one to five stars, where 0 is no rating."""
    if liked:
        return 1.0
    return max(-1.0, min(1.0, (stars - 3) / 2)) if stars > 0 else None


def playlist_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME or any(category(it) in ("Cc", "Cs") for it in name):
        raise InputError(f"A playlist's name is 1 to {LONGEST_NAME} characters of plain text.")
    return name
