"""Bringing the store up to date with each connection."""

import time
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from pydantic import BaseModel

from tunehelm.catalog.arrays import Ragged
from tunehelm.catalog.batch import Batch, Count, Playlists
from tunehelm.errors import MissingDataError
from tunehelm.locks import turn_at
from tunehelm.players.protocol import Player, ServerError, Service
from tunehelm.progress import Progress
from tunehelm.services.home import Home
from tunehelm.services.logins import matching_logins, opened
from tunehelm.services.player_history import add_history, unrated
from tunehelm.services.player_survey import Survey, survey_of
from tunehelm.services.pushing import is_ours
from tunehelm.store import Store, bulk, offers
from tunehelm.store.login_changes import note_sync, read_pushed
from tunehelm.store.logins import Login
from tunehelm.store.offers import Held, Offer
from tunehelm.store.retags import pin_history
from tunehelm.store.writing import Writer


class Synced(BaseModel):
    """What one connection brought. With an error, it removed nothing."""

    name: str
    listener: str
    counts: dict[str, Count] = {}  # by kind: tracks, playlists, listens and so on
    removed: dict[str, int] = {}  # by kind. Tracks only become unavailable
    notes: list[str] = []
    error: str | None = None


class SyncSummary(BaseModel):
    connections: list[Synced]
    new_tracks: int  # that no other source had

    def added(self) -> Counter[str]:
        added = Counter[str]()
        for synced in self.connections:
            added.update({kind: count.added for kind, count in synced.counts.items()})
        added["tracks"] = self.new_tracks
        return added


def sync(home: Home, player: str | None, listener: str | None, progress: Progress) -> SyncSummary:
    """A connection that fails does not stop the others."""
    logins = matching_logins(home.store(), player, listener) if home.has_store else []
    if not logins:
        what = (
            "Nothing is connected" if player is None and listener is None else "No connection fits"
        )
        raise MissingDataError(
            f"{what}. List them with `tunehelm connect`, or add one: "
            "tunehelm connect subsonic URL --user NAME"
        )
    results = []
    with turn_at(home.path / "sync.lock", "syncing"):
        before = _count_tracks(home.store())
        for login in logins:
            try:
                results.append(_sync_one(home.store(), login, progress))
            except ServerError as error:
                results.append(Synced(name=login.name, listener=login.listener, error=str(error)))
        return SyncSummary(connections=results, new_tracks=_count_tracks(home.store()) - before)


def _count_tracks(store: Store) -> int:
    return store.fetch("SELECT count(*) FROM identities WHERE mention_id = head_id")[0][0]


def _sync_one(store: Store, login: Login, progress: Progress) -> Synced:
    with opened(store, login) as service:
        if isinstance(service, Player):
            return _sync_player(store, login, service, progress)
        return _sync_account(store, login, service, progress)


def _sync_account(store: Store, login: Login, account: Service, progress: Progress) -> Synced:
    from tunehelm.players.accounts import Account
    from tunehelm.services.pulling import pull

    assert isinstance(account, Account)
    counts, left_out = pull(store, login, account, progress)
    with store.transaction(write=True) as connection:
        note_sync(connection, login, time.time())
    notes = [f"Left out: {count:,} ({reason})." for reason, count in left_out.items()]
    return Synced(name=login.name, listener=login.listener, counts=counts, notes=notes)


def _sync_player(store: Store, login: Login, player: Player, progress: Progress) -> Synced:
    started = time.time()
    with store.transaction() as connection:
        held = offers.read_held(connection, login)
    with bulk.rare_collections():
        survey = survey_of(player, login, held, progress)
    progress(f"Saving what {login.name} said", 0)
    with store.writing() as writer:
        if not note_sync(writer.connection, login, started):
            raise ServerError("The connection was changed or removed during the sync.")
        return _write(writer, login, survey, held)


def _write(writer: Writer, login: Login, survey: Survey, held: Held) -> Synced:
    # Playlists still hold the tracks that a short listing missed.
    doubted = {id_: offer for id_, offer in survey.missed.items() if not offer.is_gone}
    mentions = survey.mentions + [held.mentions[id_] for id_ in doubted]
    batch = Batch(Path(login.name), login.kind, login.name, mentions, [login.listener])
    add_history(batch, survey, held)
    item_ids = [it.id for it in survey.items.values()] + [it.item_id for it in doubted.values()]
    prefix = f"{quote(login.listener, safe='')}/"
    pushed = read_pushed(writer.connection, login)
    batch.playlists = _playlists(batch, survey, item_ids, prefix, pushed)
    pin_history(writer.connection, login.name, held.mentions, {it.id: it for it in mentions})
    counts = writer.write(batch).counts
    seen = {id_: Offer(it.id, it.plays, it.rating) for id_, it in survey.items.items()}
    changed = {id_: it for id_, it in (seen | survey.missed).items() if it != held.offers.get(id_)}
    offers.save_offers(writer.connection, login, changed)
    offers.withdraw_unoffered(writer, login)
    unread = [playlist for playlist, entries in survey.playlists.items() if entries is None]
    kept = {prefix + playlist.id for playlist in unread}.union(batch.playlists.ids)
    knows_playlists = bool(seen) and not survey.playlists_refusal
    removed = {
        "tracks": len(survey.missed) - len(doubted),
        "playlists": offers.remove_playlists(writer, login, prefix, kept) if knows_playlists else 0,
        "ratings": offers.remove_ratings(writer, login, unrated(survey, held)),
    }
    notes = [f"The playlist {it.name!r} could not be read, and stays as it was." for it in unread]
    if why := survey.playlists_refusal:
        notes.append(f"The playlists could not be listed, and stay as they were. {why}")
    return Synced(
        name=login.name,
        listener=login.listener,
        counts=counts,
        removed={kind: count for kind, count in removed.items() if count},
        notes=notes + _listing_notes(len(seen), len(doubted)),
    )


def _playlists(
    batch: Batch, survey: Survey, item_ids: list[str], prefix: str, pushed: dict[str, list[str]]
) -> Playlists:
    """The listener's own. item_ids: the server's id for each of the batch's mentions."""
    place = {id_: at for at, id_ in enumerate(item_ids)}
    lists = {}
    for playlist, entries in survey.playlists.items():
        tracks = [place[id_] for id_ in entries or () if id_ in place]
        if tracks and not is_ours(playlist, [batch.mentions[at].id for at in tracks], pushed):
            lists[playlist] = tracks
    return Playlists(
        [prefix + playlist.id for playlist in lists],
        [playlist.name for playlist in lists],
        Ragged.of(list(lists.values())),
        [True] * len(lists),
        batch.listeners[0],
    )


def _listing_notes(listed: int, doubted: int) -> list[str]:
    if doubted:
        return [
            f"Tracks that the server did not list this time: {doubted:,}. The list may have been "
            "cut short, so they stay unless they are still missing in two days."
        ]
    return [] if listed else ["The server lists no tracks. Has it scanned its music yet?"]
