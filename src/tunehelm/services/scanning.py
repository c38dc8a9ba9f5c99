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
from tunehelm.sources.folders.walking import Found, lies_within, walk
from tunehelm.store.files import Ledger, Seen, add_root, file_mentions, read_roots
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
    held_music = not (found.is_file and found.others) and _take_music(
        connection, found, write, progress
    )
    if found.playlists:
        batch, seen = read_playlists(connection, found)
        write(batch)
        Ledger.of_playlists(connection).save(seen)
    return held_music


def _take_music(connection: Connection, found: Found, write: Write, progress: Progress) -> bool:
    ledger = Ledger.of_music(connection)
    known = ledger.read()
    here = {
        id_: seen
        for id_, seen in known.items()
        if seen.path in found.music or lies_within(seen.path, found.root)
    }
    if not (found.music or found.sheets or found.faults or here):
        return False
    files = MusicFiles(found, _library_of(found, read_roots(connection)))
    stale = {id_: seen for id_, seen in here.items() if files.stamps.get(seen.path) != seen.stamp}
    settled = {seen.path for id_, seen in here.items() if id_ not in stale}
    tracks = files.read([path for path in found.music if path not in settled], progress)
    before = file_mentions(connection, _vacated(known, stale, tracks))
    now = _with_ids(tracks, before, known)
    missing = {id_: seen for id_, seen in stale.items() if id_ not in now}
    lost = [id_ for id_, seen in missing.items() if seen.stamp]
    mentions = [_succeeding(before.get(id_), id_, it.mention) for id_, it in now.items()]
    mentions += [replace(before[id_], available=False) for id_ in lost]
    moved = sum(id_ in known and known[id_].path != it.path for id_, it in now.items())
    report = _report(found, len(here) - len(stale), moved, missing)
    write(Batch(found.root, "music files", FILES, mentions, report=report))
    ledger.save(
        {id_: Seen(it.path, files.stamps[it.path], it.fingerprint) for id_, it in now.items()}
        | {id_: missing[id_]._replace(stamp="") for id_ in lost}
    )
    if not found.is_file and (now or settled):
        add_root(connection, found.root)
    return True


def _library_of(found: Found, roots: list[Path]) -> Path:
    around = filter(found.root.is_relative_to, roots)
    return next(around, found.root.parent if found.is_file else found.root)


def _vacated(known: Mapping[str, Seen], stale: Mapping[str, Seen], tracks: list[Read]) -> list[str]:
    """The ids of those that changed or went since the last scan, or that these tracks may be."""
    sounds, paths = {it.fingerprint for it in tracks}, {it.path for it in tracks}

    def is_vacated(id_: str, seen: Seen) -> bool:
        if id_ in stale:
            return bool(seen.stamp) or seen.path in paths or seen.fingerprint in sounds
        return seen.fingerprint in sounds and not os.path.isfile(seen.path)  # noqa: PTH113

    return [id_ for id_, seen in known.items() if is_vacated(id_, seen)]


def _with_ids(
    tracks: list[Read], before: Mapping[str, Mention], known: Mapping[str, Seen]
) -> dict[str, Read]:
    vacated = {id_: Traits.of(mention, known[id_].fingerprint) for id_, mention in before.items()}
    arrived = [Traits.of(track.mention, track.fingerprint) for track in tracks]
    return dict(zip(recognise(arrived, vacated, set(known)), tracks, strict=True))


def _succeeding(old: Mention | None, id_: str, new: Mention) -> Mention:
    paths = dict.fromkeys([old.locations[0].path, *old.points_to] if old else [])
    paths.pop(new.locations[0].path, None)
    return replace(new, id=id_, points_to=tuple(paths)[:_FORMER_PATHS])


def _report(found: Found, unchanged: int, moved: int, missing: Mapping[str, Seen]) -> Report:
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
    if missing and not (found.music or found.ignored):
        report.notes.append(
            f"No music is there now. Tracks that are unavailable: {len(missing):,}. Nothing was "
            "deleted. If the drive is not mounted, mount it and import the folder again."
        )
    elif missing:
        report.notes.append(
            f"Tracks that are unavailable until their files are back: {len(missing):,}, in "
            f"{listed([seen.path for seen in missing.values()])}."
        )
    return report
