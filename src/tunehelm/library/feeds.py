"""Saved and instant mixes, and keeping the library fresh."""

from typing import TYPE_CHECKING, cast

from tunehelm.library.base import Base
from tunehelm.mixing.request import MixRequest

if TYPE_CHECKING:
    from tunehelm.services.instant_mixes import InstantMixes
    from tunehelm.services.saved_mixes import SavedMixes
    from tunehelm.services.steps import Refreshed
    from tunehelm.services.upkeep import Kept


class Feeds(Base):
    def saved_mixes(self, listener: str | None = None) -> "SavedMixes":
        """A listener's saved mixes, to list, add, edit and remove."""
        from tunehelm.services.saved_mixes import SavedMixes

        return SavedMixes(self._home, self._whole, listener)

    def any_mix_is_due(self, *, or_failed: bool = False) -> bool:
        from tunehelm.services.saved_refresh import any_due

        return any_due(self._home, or_failed)

    def refresh_saved(self, *ids: str) -> "Refreshed":
        """Make and deliver these saved mixes, or else all that are due. Errors are in the steps."""
        from tunehelm.services.saved_refresh import refresh_saved

        return refresh_saved(self._home, self._whole, lambda it: it.id in ids if ids else it.is_due)

    def keep_up(self, *, learn: bool = True, every_mix: bool = False) -> "Refreshed":
        """Rescan, sync, analyse, retrain, and refresh the saved mixes that are due.

        learn: whether to analyse and retrain. A server does both by itself.
        every_mix: also refresh those that are not due.
        """
        from tunehelm.services.upkeep import keep_up

        return keep_up(self._home, self._whole, learn=learn, every_mix=every_mix)

    def instant_mixes(self, request: MixRequest) -> "InstantMixes":
        """Mixes in the ids of the request's `player`, for its listener and by its method."""
        from tunehelm.services.instant_mixes import InstantMixes

        return InstantMixes(self._home.store(), self._whole, request)

    @property
    def _whole(self) -> "Kept":
        return cast("Kept", self)  # with the other parts of the facade
