"""Lasting bans on tracks, artists, genres and folders."""

import os
from typing import get_args

from pydantic import BaseModel

from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.lately import Ban, BanKind
from tunehelm.errors import InputError
from tunehelm.mixing import remote
from tunehelm.mixing.bans import banned
from tunehelm.mixing.lookup import find_label, unknown_label
from tunehelm.mixing.meanings import interpret
from tunehelm.paths import typed_path
from tunehelm.store import Store
from tunehelm.store.bans import add_ban, remove_ban


class BanEntry(BaseModel):
    kind: BanKind
    name: str  # a track's id, an artist, a genre or a folder
    label: str  # as a person would say it
    tracks: int  # how many it keeps out


def ban(store: Store, data: Dataset, listener: str, kind: BanKind, words: str) -> BanEntry:
    found = _resolved(data, kind, words)
    with store.transaction(write=True) as connection:
        add_ban(connection, listener, found)
    return entry_of(data, found)


def unban(store: Store, data: Dataset, bans: dict[Ban, str], kind: BanKind, words: str) -> BanEntry:
    """bans: those in force, each with the listener under whom it is stored."""
    # What a ban names may have left the library since.
    found = Ban(kind, words) if Ban(kind, words) in bans else _resolved(data, kind, words)
    lifted = [each for each in bans if _is_same(data, each, found)]
    if not lifted:
        label = entry_of(data, found).label
        raise InputError(f"The {kind} {label!r} is not banned. To list the bans: tunehelm ban")
    with store.transaction(write=True) as connection:
        for each in lifted:
            remove_ban(connection, bans[each], each)
    return entry_of(data, lifted[0])


def entry_of(data: Dataset, ban: Ban) -> BanEntry:
    catalog, label = data.catalog, ban.name
    if ban.kind == "track" and (track := catalog.ids.find(ban.name)) is not None:
        label = " - ".join([*catalog.artists.names_of(track)[:1], catalog.called(track)])
    tracks = int(banned(catalog, [ban])[catalog.offered].sum())
    return BanEntry(kind=ban.kind, name=ban.name, label=label, tracks=tracks)


def _is_same(data: Dataset, one: Ban, other: Ban) -> bool:
    if one.kind != other.kind or one == other:
        return one == other
    held = banned(data.catalog, [one])
    return bool(held.any() and (held == banned(data.catalog, [other])).all())


def _resolved(data: Dataset, kind: BanKind, words: str) -> Ban:
    catalog = data.catalog
    if kind == "track":
        return Ban(kind, catalog.ids[_track(data, words)])
    if kind == "folder":
        return _folder(data, words)
    if kind not in get_args(BanKind):
        raise InputError(
            f"A ban cannot be on {kind!r}. Use one of: {', '.join(get_args(BanKind))}."
        )
    labels = catalog.artists if kind == "artist" else catalog.genres
    if (label := find_label(labels, words)) is None:
        raise InputError(unknown_label(labels, kind, words))
    return Ban(kind, labels.names[label])


def _track(data: Dataset, words: str) -> int:
    if (track := data.catalog.ids.find(words)) is not None:
        return track
    meaning, _ = interpret(data, words)
    if meaning.kind != "track":
        raise InputError(
            f"{words!r} is the {meaning.kind} {meaning.name!r}, not a track. Give a track's artist "
            "and title, or ban an artist with --artist or a genre with --genre."
        )
    return int(meaning.tracks[0])


def _folder(data: Dataset, words: str) -> Ban:
    if not remote.is_trusted():
        raise InputError("Only the home's owner can ban a folder.")
    paths = [words]
    if not remote.is_remote():
        typed = os.path.abspath(typed_path(words))  # noqa: PTH100
        paths = [typed, os.path.realpath(typed), words]
    for path in paths:
        if path and banned(data.catalog, [found := Ban("folder", os.path.normpath(path))]).any():
            return found
    raise InputError(f"No track of the library is in the folder {paths[0]}. Check the path.")
