"""Tokens, and what the server keeps."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tunehelm.catalog.dataset import OWNER
from tunehelm.library.base import Base
from tunehelm.methods import method_class
from tunehelm.services.models_shelf import Shelf

if TYPE_CHECKING:
    from tunehelm.services.intake import ListenRecord, Taken, TrackRecord
    from tunehelm.services.own_playlists import OwnPlaylists
    from tunehelm.services.scrobbles import Receiver
    from tunehelm.services.tokens import NewToken, Tokens


class Access(Base):
    @property
    def home(self) -> Path:
        return self._home.path

    @property
    def tokens(self) -> "Tokens":
        """The tokens that open the server, to list and revoke."""
        from tunehelm.services.tokens import Tokens

        return Tokens(self._home)

    def create_token(self, name: str = OWNER, *, service: bool = False) -> "NewToken":
        """A token for a listener, or for a service that may act for any listener."""
        return self.tokens.create(name, service=service)

    def own_playlists(self, listener: str = OWNER) -> "OwnPlaylists":
        """The playlists that a listener has saved. They are private, and not learned from."""
        from tunehelm.services.own_playlists import OwnPlaylists

        return OwnPlaylists(self._home, listener)

    def add_tracks(self, tracks: Sequence["TrackRecord"]) -> "Taken":
        from tunehelm.services.intake import add_tracks

        return add_tracks(self._home, tracks)

    def add_listens(self, listens: Sequence["ListenRecord"]) -> "Taken":
        from tunehelm.services.intake import add_listens

        return add_listens(self._home, listens)

    def scrobble_receiver(self) -> "Receiver":
        """What takes in scrobbles, in ListenBrainz's format. Close it after use."""
        from tunehelm.services.scrobbles import Receiver

        return Receiver(self._home.store(create=True))

    def holds_any(self, track_ids: Sequence[str]) -> bool:
        """Whether the store has a track with one of these ids, in a model yet or not."""
        from tunehelm.store.identities import head_mentions

        with self._home.store().transaction() as connection:
            return bool(head_mentions(connection, track_ids))

    def has_model(self, method: str = "default") -> bool:
        method_class(method)  # only a known name may become a path
        return Shelf(self._home.models / method).current_name() is not None

    def is_in_use(self, method: str = "default") -> bool:
        """Whether the method's model holds all that has been imported, if only laid over it."""
        label = self.has_model(method) and Shelf(self._home.models / method).label()
        return bool(label and label.origin.revision == self._home.store().revision())
