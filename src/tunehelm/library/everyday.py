"""Daily mixes and bans."""

from typing import TYPE_CHECKING, Any

from tunehelm.catalog.lately import BanKind
from tunehelm.library.base import Base
from tunehelm.mixing.queries import request_of
from tunehelm.mixing.request import Daily, DailyRequest
from tunehelm.services.personal import bans_of, name_in_store

if TYPE_CHECKING:
    from tunehelm.services.bans import BanEntry


class Everyday(Base):
    def daily(self, **fields: Any) -> Daily:
        """The day's mixes, one for each side of a listener's taste.

        The keywords are the fields of `DailyRequest`, such as `listener="ada", length=30`.
        """
        request = request_of(DailyRequest, fields)
        engine = self._models.engine(request.method)
        return engine.daily(request, self._models.lately(request.listener, engine))

    def ban(self, kind: BanKind, name: str, *, listener: str | None = None) -> "BanEntry":
        """Keep a track, an artist, a genre or a folder out of this listener's mixes and radio."""
        from tunehelm.services.bans import ban

        store, data = self._home.store(), self._models.data()
        return ban(store, data, name_in_store(store, data, listener), kind, name)

    def unban(self, kind: BanKind, name: str, *, listener: str | None = None) -> "BanEntry":
        from tunehelm.services.bans import unban

        store, data = self._home.store(), self._models.data()
        return unban(store, data, bans_of(store, data, listener), kind, name)

    def bans(self, *, listener: str | None = None) -> "list[BanEntry]":
        from tunehelm.services.bans import entry_of

        data = self._models.data()
        return [entry_of(data, ban) for ban in bans_of(self._home.store(), data, listener)]
