"""Bringing the store up to date with a music folder."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from tunehelm.catalog.batch import FILES, Batch, Count, Report
from tunehelm.catalog.mentions import Mention
from tunehelm.errors import InputError
from tunehelm.progress import Progress
from tunehelm.services.playlist_files import read_playlists, some_of
from tunehelm.sources.folders.reading import MusicFiles, Read
from tunehelm.sources.folders.recognising import Traits, recognise
from tunehelm.sources.folders.walking import Found, walk
from tunehelm.store.bans import follow_folders
from tunehelm.store.files import Ledger, Seen, add_root, file_mentions, root_around
from tunehelm.store.retags import pin_history
from tunehelm.store.writing import Writer

Write = Callable[[Batch], object]

# Old playlists and other programs' libraries still know a moved file by these.
_FORMER_PATHS = 4


def scan(writer: Writer, path: Path, write: Write, progress: Progress) -> list[Path]:
    """Import the music and the playlist files at or under `path`. Returns the other files."""
    try:
        found = walk(path, progress)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}. Check the path.") from error
    held_music = take(writer.connection, found, write, progress)
    return [] if held_music and not found.root.exists() else found.others


def take(connection: Connection, found: Found, write: Write, progress: Progress) -> bool:
    """Write what a walk found. Returns whether the place holds music, or once did."""
    may_hold_music = found.music or found.sheets or not found.is_file
    held_music = bool(may_hold_music) and _take_music(connection, found, write, progress)
    if found.playlists:
        batch, seen = read_playlists(connection, found)
        write(batch)
        Ledger.of_playlists(connection).save(seen)
    return held_music


def _take_music(connection: Connection, found: Found, write: Write, progress: Progress) -> bool:
    ledger = Ledger.of_music(connection)
    here = ledger.at([found.root, *found.music] if found.is_file else [found.root])
    if not (found.music or found.sheets or found.faults or here):
        return False
    library = root_around(connection, found.root)
    files = MusicFiles(found, library or (found.root.parent if found.is_file else found.root))
    stale = {id_: seen for id_, seen in here.items() if files.stamps.get(seen.path) != seen.stamp}
    settled = {seen.path for id_, seen in here.items() if id_ not in stale}
    tracks = files.read([path for path in found.music if path not in settled], progress)
    before, now = _before_and_now(connection, _vacated(ledger, stale, tracks), tracks)
    lost = {id_: seen for id_, seen in stale.items() if seen.stamp and id_ not in now}
    mentions = [_succeeding(before.get(id_), id_, it.mention) for id_, it in now.items()]
    mentions += [replace(before[id_], available=False) for id_ in lost]
    former = {id_: it.locations[0].path for id_, it in before.items() if id_ in now}
    moves = {path: now[id_].path for id_, path in former.items() if path != now[id_].path}
    moved = sum(path in moves for path in former.values())
    report = _report(found, len(here) - len(stale), moved, [seen.path for seen in lost.values()])
    follow_folders(connection, moves)
    pin_history(connection, FILES, before, {id_: it.mention for id_, it in now.items()})
    write(Batch(found.root, "music files", FILES, mentions, report=report))
    ledger.save(
        {id_: Seen(it.path, files.stamps[it.path], it.fingerprint) for id_, it in now.items()}
        | {id_: seen._replace(stamp="") for id_, seen in lost.items()}
    )
    if not found.is_file and (now or settled):
        add_root(connection, found.root)
    return True


def _vacated(ledger: Ledger, stale: Mapping[str, Seen], tracks: list[Read]) -> dict[str, Seen]:
    """What changed or went since the last scan, and any other missing track that these may be."""
    paths = {track.path for track in tracks}
    alike = ledger.with_fingerprints({track.fingerprint for track in tracks})
    return {id_: it for id_, it in stale.items() if it.stamp or it.path in paths} | {
        id_: it for id_, it in alike.items() if id_ in stale or it.is_gone()
    }


def _before_and_now(
    connection: Connection, vacated: Mapping[str, Seen], tracks: list[Read]
) -> tuple[dict[str, Mention], dict[str, Read]]:
    """By id: what the store says of the vacated tracks, and each track that was read."""
    before = file_mentions(connection, list(vacated))
    traits = {id_: Traits.of(before[id_], seen.fingerprint) for id_, seen in vacated.items()}
    arrived = [Traits.of(track.mention, track.fingerprint) for track in tracks]
    ids = recognise(arrived, traits, Ledger.of_music(connection).taken)
    return before, dict(zip(ids, tracks, strict=True))


def _succeeding(old: Mention | None, id_: str, new: Mention) -> Mention:
    paths = dict.fromkeys([old.locations[0].path, *old.points_to] if old else [])
    paths.pop(new.locations[0].path, None)
    return replace(new, id=id_, points_to=tuple(paths)[:_FORMER_PATHS])


def _report(found: Found, unchanged: int, moved: int, lost: list[str]) -> Report:
    def listed(paths: list[str]) -> str:
        within = len(str(found.root.parent if found.is_file else found.root).rstrip(os.sep)) + 1
        return some_of([path[within:] or path for path in paths])

    report = Report(counts={"tracks": Count(known=unchanged)} if unchanged else {})
    for reason, paths in found.faults.items():
        report.leave_out(reason, len(paths))
        report.notes.append(f"Left out {listed(paths)}: {reason}.")
    for kind, count in found.ignored.items():
        report.leave_out(f"{kind} ignored by .ndignore or .notmusic", count)
    if moved:
        report.notes.append(f"Tracks that moved, and keep their history: {moved:,}.")
    if lost:
        report.notes.append(
            f"Tracks that are unavailable until their files are back: {len(lost):,}, in "
            f"{listed(lost)}."
        )
    if not (found.music or found.sheets or found.ignored or found.faults):
        report.notes.append(
            "No music is there now. Nothing was deleted. If the drive is not mounted, mount it "
            "and import the folder again."
        )
    return report
