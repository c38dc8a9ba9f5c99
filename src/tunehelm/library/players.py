"""Music servers."""

from collections.abc import Sequence
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from tunehelm.library.base import Base
from tunehelm.mixing.request import Mix
from tunehelm.players.protocol import playlist_name

if TYPE_CHECKING:
    from tunehelm.services.connections import Connection, Secret
    from tunehelm.services.mpd_radio import Report
    from tunehelm.services.pushing import Pushed
    from tunehelm.services.radio import Radio
    from tunehelm.services.syncing import SyncSummary


class Players(Base):
    def connect(
        self,
        kind: str,
        address: str = "",
        *,
        user: str = "",
        secret: "Secret" = "",
        secret_variable: str = "",
        listener: str | None = None,
        label: str | None = None,
        leave_out: Sequence[str] | None = None,
    ) -> "Connection":
        """Test a login and save it, in place of this listener's earlier one for that server.

        secret: the password or token, or a function that asks for it.
        secret_variable: the environment variable that will hold it instead. Nothing is then saved.
        label: names a second server of one kind, or one whose address has changed.
        leave_out: names of the server's libraries.
        """
        from tunehelm.services.connections import connect

        return connect(
            self._home,
            kind,
            address,
            user,
            secret,
            secret_variable=secret_variable,
            listener=listener,
            label=label,
            leave_out=leave_out,
        )

    def connections(self) -> "list[Connection]":
        from tunehelm.services.connections import connections

        return connections(self._home)

    def disconnect(self, player: str, *, listener: str | None = None) -> "Connection":
        """Remove a login and its secret. Its history stays, until `forget`."""
        from tunehelm.services.connections import disconnect

        return disconnect(self._home.store(), player, listener)

    def sync(self, player: str | None = None, *, listener: str | None = None) -> "SyncSummary":
        """Bring in what each connection knows. A model that this outgrows is trained again.

        A connection that fails removes nothing, and has an `error` in the summary.
        """
        from tunehelm.services.syncing import sync

        summary = sync(self._home, player, listener, self._progress)
        self._models.retrain_if_outgrown("default", summary.added())
        return summary

    def push(self, mix: Mix, to: str, name: str, listener: str | None = None) -> "Pushed":
        """Create a private playlist in a player, or refresh the one that tunehelm made.

        Ask for the mix with `player=to`, so that it holds only tracks that can be played there.
        """
        from tunehelm.services.pushing import push

        return push(self._home.store(), mix, to, playlist_name(name), listener)

    def play_radio(
        self,
        radio: "Radio",
        on: str = "mpd",
        *,
        report: "Report" = lambda news: None,
        stop: Event | None = None,
    ) -> None:
        """Keep MPD's queue topped up from a radio, and learn from it, until `stop` is set.

        Start the radio with `player=on`. report: takes each track that starts, and messages.
        """
        from tunehelm.services.mpd_radio import play_on

        play_on(self._home.store(), self._models.data(), radio, on, report, stop or Event())

    def download(self, track_id: str, path: Path, *, listener: str | None = None) -> bool:
        """Write a track's file from a server of this listener's. False if none has it."""
        from tunehelm.services.player_audio import download

        return download(self._home.store(), track_id, listener, Path(path))

    def player_ids(self, player: str, *, listener: str | None = None) -> dict[str, str]:
        """For each id of the server's that the listener can play, the id of its track here."""
        from tunehelm.services.logins import find_login, offered

        store = self._home.store()
        return {item: id_ for id_, item in offered(store, find_login(store, player, listener))}
