"""Writing a mix to a file, with what the library knows of its music folders."""

import os
from pathlib import Path

from tunehelm.errors import InputError, MissingDataError
from tunehelm.exports import lists_only_paths, write_playlist
from tunehelm.mixing.request import Mix
from tunehelm.services.home import Home

_MOUNT = "If the drive is not mounted, mount it and import the folder again."


def music_folders(home: Home) -> list[Path]:
    from tunehelm.store.files import read_roots  # most mixes are written without SQLAlchemy

    with home.store().transaction() as connection:
        return read_roots(connection)


def write_mix(
    home: Home, mix: Mix, path: Path, name: str | None, relative: bool, prefix: str | None
) -> list[str]:
    if prefix is not None and "=" not in prefix:
        prefix = f"{_folder_of(mix, music_folders(home))}={prefix}"
    notes = _unavailable(home, mix, path)
    if prefix is None:  # another device has its own copies
        mix, gone = _without_gone_files(home, mix, path)
        notes += gone
    return notes + write_playlist(mix, path, name=name, relative=relative, prefix=prefix)


def _folder_of(mix: Mix, folders: list[Path]) -> Path:
    paths = [Path(track.path) for track in mix.tracks if track.path]
    used = [folder for folder in folders if any(path.is_relative_to(folder) for path in paths)]
    if len(used) != 1:
        cause = f"lie in {len(used)} music folders" if used else "lie in no imported folder"
        raise InputError(f"These tracks {cause}, so give the path prefix as FROM=TO.")
    return used[0]


def _emptied_folders(home: Home) -> list[Path]:
    """The music folders, if no file in any of them is available."""
    from tunehelm.store.files import has_files_that_are_there, read_roots

    with home.store().transaction() as connection:
        return [] if has_files_that_are_there(connection) else read_roots(connection)


def _unavailable(home: Home, mix: Mix, path: Path) -> list[str]:
    """With no file to play, a mix holds tracks from history, which are not the owner's music."""
    has_paths = any(track.path for track in mix.tracks)
    if mix.tracks and not has_paths and (folders := _emptied_folders(home)):
        gone = f"The files in {', '.join(map(str, folders))} are unavailable"
        if lists_only_paths(path):
            raise MissingDataError(f"{gone}, so {path.name} was not written. {_MOUNT}")
        return [f"{gone}, so these tracks are known only from history. {_MOUNT}"]
    return []


def _without_gone_files(home: Home, mix: Mix, path: Path) -> tuple[Mix, list[str]]:
    """Only a scanned folder's files are judged: a table's paths may be another machine's."""
    absent = {it.path for it in mix.tracks if it.path and not os.path.isfile(it.path)}  # noqa: PTH113
    folders = music_folders(home) if absent else []
    gone = {file for file in absent if any(map(Path(file).is_relative_to, folders))}
    if not gone:
        return mix, []
    there = [track for track in mix.tracks if track.path not in gone]
    advice = f"If they were moved or deleted, import their folder. {_MOUNT}"
    if not there:
        raise MissingDataError(f"{path.name} was not written: its files have gone. {advice}")
    count = f"{len(mix.tracks) - len(there)} of {len(mix.tracks)}"
    note = f"{path.name} leaves out the files that have gone since the last import: {count}."
    return mix.model_copy(update={"tracks": there}), [f"{note} {advice}"]
