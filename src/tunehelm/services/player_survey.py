"""Asking a server for all that it knows, before anything is written."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tunehelm.catalog.dataset import DAY_SECONDS
from tunehelm.catalog.mentions import Mention
from tunehelm.players.protocol import Item, Player, Playlist, RefusedError, ServerError
from tunehelm.progress import Progress
from tunehelm.services.player_tracks import as_mention, recognised
from tunehelm.store.logins import Login
from tunehelm.store.offers import Held, Offer

# How long a track may go unlisted, where the server does not confirm that it is gone.
GRACE_SECONDS = 2 * DAY_SECONDS
# A phone may report its plays this late.
LATE_SECONDS = 30 * DAY_SECONDS
MOST_TRACKS = 2_000_000
_TRACKS_A_REPORT = 500


@dataclass
class Survey:
    """Keys are the mentions' outside ids."""

    mentions: list[Mention] = field(default_factory=list)
    items: dict[str, Item] = field(default_factory=dict)  # without their tags
    missed: dict[str, Offer] = field(default_factory=dict)  # offered until now, and not listed
    plays: list[tuple[str, float]] = field(default_factory=list)  # by the server's ids
    # Each one's entries, by the server's ids; None if they could not be read.
    playlists: dict[Playlist, list[str] | None] = field(default_factory=dict)
    playlists_refusal: str = ""  # why the server did not list them


def survey_of(player: Player, login: Login, held: Held, progress: Progress) -> Survey:
    items, mentions, is_steady = _listing(player, login, held, progress)
    survey = Survey(recognised(mentions, held))
    survey.items = {it.id: item for it, item in zip(survey.mentions, items, strict=True)}
    survey.missed = _missed(player, held, survey.items, is_steady)
    survey.plays = list(player.plays(max((login.synced_at or 0) - LATE_SECONDS, 0)))
    try:
        playlists = player.playlists()
    except RefusedError as error:
        playlists, survey.playlists_refusal = [], str(error)
    for done, playlist in enumerate(playlists):
        progress(f"Reading the playlists of {login.name}", done / len(playlists))
        try:
            survey.playlists[playlist] = [] if playlist.is_marked else player.entries(playlist.id)
        except RefusedError:
            survey.playlists[playlist] = None
    return survey


def _listing(
    player: Player, login: Login, held: Held, progress: Progress
) -> tuple[list[Item], list[Mention], bool]:
    """Also whether each track came once. Pages that repeat some have left out others."""
    wanted = None
    if login.left_out:
        wanted = [id_ for id_, name in player.libraries().items() if name not in login.left_out]
    items: dict[str, Item] = {}
    mentions, seen = [], 0
    for seen, item in enumerate(player.items(wanted), 1):
        if seen % _TRACKS_A_REPORT == 1:
            expected = max(len(held.offers), seen + 10 * _TRACKS_A_REPORT)
            progress(f"Reading the tracks of {login.name}", seen / expected)
        if item.id and item.id not in items:
            items[item.id] = replace(item, tags={})
            mentions.append(as_mention(item))
        if seen > MOST_TRACKS:
            raise ServerError(f"{login.name} has over {MOST_TRACKS:,} tracks. Leave a library out.")
    return list(items.values()), mentions, seen == len(items)


def _missed(
    player: Player, held: Held, listed: dict[str, Item], is_steady: bool
) -> dict[str, Offer]:
    missed = {id_: it for id_, it in held.offers.items() if id_ not in listed and not it.is_gone}
    missing = [offer.item_id for offer in missed.values()]
    gone = _confirmed(player, missing, list(listed.values())) if is_steady else set()
    now = time.time()
    for id_, offer in missed.items():
        gone_at = now + GRACE_SECONDS if offer.gone_at is None else offer.gone_at
        missed[id_] = offer._replace(
            gone_at=gone_at, is_gone=offer.item_id in gone or gone_at <= now
        )
    return missed


def _confirmed(player: Player, missing: Sequence[str], listed: Sequence[Item]) -> set[str]:
    """An empty listing is more often a fault than an empty library."""
    if not (missing and listed):
        return set()
    reused = {item.id for item in listed}.intersection(missing)  # and now another track's
    return reused | player.confirm_gone([it for it in missing if it not in reused], listed[0].id)
