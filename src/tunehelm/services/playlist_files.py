"""Importing playlist files, and saying which of their entries are not in the library."""

import os
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from tunehelm.catalog.arrays import Ragged
from tunehelm.catalog.batch import PLAYLIST_FILES, Batch, Count, Playlists, Report
from tunehelm.catalog.mentions import Mention
from tunehelm.errors import InputError
from tunehelm.sources.folders.fingerprints import digest
from tunehelm.sources.folders.path_names import readable
from tunehelm.sources.folders.recognising import Traits, recognise
from tunehelm.sources.folders.walking import Found
from tunehelm.sources.playlists.entries import Listing
from tunehelm.sources.playlists.locating import Locator
from tunehelm.sources.playlists.reading import is_an_album, mention_of, read_playlist
from tunehelm.sources.text import UnreadableError
from tunehelm.store import Store
from tunehelm.store.files import Ledger, Seen, unplayable_entries

FORMAT = "playlist files"
_NAMES_SHOWN = 10
_PLAYLISTS_SHOWN = 10


def some_of(names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _NAMES_SHOWN:,} more" if distinct[_NAMES_SHOWN:] else ""
    return ", ".join(repr(readable(name)) for name in distinct[:_NAMES_SHOWN]) + more


@dataclass
class _Playlist:
    listing: Listing
    traits: Traits
    mentions: list[Mention]


def read_playlists(connection: Connection, found: Found) -> tuple[Batch, dict[str, Seen]]:
    """The playlists that changed, and what to save in the ledger once they are written."""
    ledger = Ledger.of_playlists(connection)
    known = ledger.at([found.root])
    # One that is named alone is always read, so that its summary is whole.
    stamps = {} if found.is_file else found.playlists
    unchanged = {it.path for it in known.values() if stamps.get(it.path) == it.stamp}
    report = Report(counts={"playlists": Count(known=len(unchanged))} if unchanged else {})
    read = _read_all(found, [path for path in found.playlists if path not in unchanged], report)
    paths = {playlist.traits.path for playlist in read}
    known |= ledger.with_fingerprints(playlist.traits.fingerprint for playlist in read)
    vacated = {
        id_: Traits(seen.fingerprint, seen.path, "")
        for id_, seen in known.items()
        if seen.path in paths or (paths and seen.is_gone())
    }
    ids = recognise([playlist.traits for playlist in read], vacated, ledger.taken)
    mentions = {mention.id: mention for playlist in read for mention in playlist.mentions}
    places = {id_: place for place, id_ in enumerate(mentions)}
    playlists = Playlists(
        ids,
        [playlist.listing.name for playlist in read],
        Ragged.of([[places[it.id] for it in playlist.mentions] for playlist in read]),
        [not is_an_album(playlist.listing) for playlist in read],
    )
    batch = Batch(found.root, FORMAT, PLAYLIST_FILES, list(mentions.values()), report=report)
    batch.playlists = playlists if read else None
    return batch, {
        id_: Seen(it.traits.path, found.playlists[it.traits.path], it.traits.fingerprint)
        for id_, it in zip(ids, read, strict=True)
    }


def _read_all(found: Found, paths: list[str], report: Report) -> list[_Playlist]:
    playlists, locator = [], Locator()
    for path in paths:
        try:
            listing = read_playlist(Path(path), locator)
        except InputError as error:
            if found.is_file:
                raise UnreadableError(f"{readable(path)}: {error}") from error
            report.leave_out("playlist that cannot be read")
            report.notes.append(f"{readable(os.path.relpath(path, found.root))}: {error}")
            continue
        mentions = list(filter(None, map(mention_of, listing.entries)))
        streams = sum(entry.is_stream for entry in listing.entries)
        report.leave_out("stream", streams)
        report.leave_out(
            "entry that names no track", len(listing.entries) - streams - len(mentions)
        )
        if listing.is_ours:
            report.leave_out("playlist that tunehelm wrote, and so does not learn from")
        elif not mentions:
            report.leave_out("playlist with no tracks")
        else:
            playlists.append(_Playlist(listing, Traits(_content(mentions), path, ""), mentions))
    return playlists


def _content(mentions: list[Mention]) -> str:
    """The same wherever the playlist and its files lie."""
    names = ([path.rpartition("/")[2] for path in it.points_to[:1]] for it in mentions)
    return digest(*zip(names, (it.title or it.codes for it in mentions), strict=True))


def misses(store: Store, root: Path) -> list[str]:
    """Notes on the entries, of the playlists at or under `root`, that nothing can play."""
    with store.transaction() as connection:
        seen = Ledger.of_playlists(connection).at([root])
        missed = unplayable_entries(connection, list(seen))
    notes: list[str] = []
    unscanned: list[str] = []
    for id_ in sorted(missed, key=seen.__getitem__):
        on_disk = {it.id: it.points_to[0] for it in missed[id_] if _is_on_disk(it)}
        unscanned += on_disk.values()
        if lost := [_called(it) for it in missed[id_] if it.id not in on_disk]:
            name = readable(Path(seen[id_].path).name)
            notes.append(f"{name} has {len(lost):,} that no file matches: {some_of(lost)}.")
    if more := notes[_PLAYLISTS_SHOWN:]:
        notes[_PLAYLISTS_SHOWN:] = [f"So have {len(more):,} more. `tunehelm matches` lists all."]
    if unscanned:
        folder = os.path.commonpath([str(Path(path).parent) for path in unscanned])
        notes.append(
            f"Files that are listed but not yet in the library: {len(set(unscanned)):,}. "
            f"Import {readable(folder)} to add them."
        )
    return notes


def _is_on_disk(entry: Mention) -> bool:
    return any(map(os.path.isfile, entry.points_to[:1]))


def _called(entry: Mention) -> str:
    names = " - ".join(filter(None, [", ".join(entry.artists), entry.title]))
    return next(filter(None, [*entry.points_to, names, *entry.codes]))
