"""Putting a given list in order by sound."""

from typing import TYPE_CHECKING

from tunehelm.library.base import Base
from tunehelm.mixing.request import Mix

if TYPE_CHECKING:
    from tunehelm.services.reordering import Playlist


class Sound(Base):
    def reorder(
        self, playlist: "Playlist", *, keep_first: bool = False, method: str = "default"
    ) -> Mix:
        """The same tracks in their smoothest order. Nothing is written, and none is left out.

        playlist: a playlist file, a stored playlist's name, track ids, or a `ReorderRequest`,
        which is never taken for a file.
        """
        from tunehelm.services.reordering import reorder

        return reorder(self._models, playlist, keep_first=keep_first, method=method)
