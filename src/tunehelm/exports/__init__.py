"""A mix as a file that a player, a spreadsheet or a program can read."""

from os import PathLike
from pathlib import Path

from tunehelm.atomic import check_writable, replace_file
from tunehelm.errors import InputError, MissingDataError
from tunehelm.exports.lines import as_m3u, as_pls, as_spotify_lines, has_span
from tunehelm.exports.paths import relative_to, with_prefix
from tunehelm.exports.spiff import as_jspf, as_xspf
from tunehelm.exports.tables import as_csv, as_json
from tunehelm.mixing.request import Mix
from tunehelm.paths import typed_path

# Each takes a mix and its name.
FORMATS = {
    ".m3u8": as_m3u,
    ".m3u": as_m3u,
    ".pls": as_pls,
    ".xspf": as_xspf,
    ".jspf": as_jspf,
    ".txt": as_spotify_lines,
    ".csv": as_csv,
    ".json": as_json,
}
_WITHOUT_PATHS = "A .xspf, .jspf, .csv or .json file can hold tracks that have none."
_MORE_SPOTIFY_IDS = (
    "Spotify's extended streaming history has an id for each track, but the history in its "
    "account data has none. Import the extended one for more."
)
_SPANS = {
    as_m3u: "VLC plays just that part, and other players the whole file.",
    as_xspf: "VLC plays just that part, and other players the whole file.",
    as_pls: "PLS cannot say so, so the whole file will play. A .m3u8 or .xspf can tell VLC.",
    as_jspf: "JSPF cannot say so, so the whole file will play. A .m3u8 or .xspf can tell VLC.",
}


def write_playlist(
    mix: Mix,
    path: str | PathLike[str],
    *,
    name: str | None = None,
    relative: bool = False,
    prefix: str | None = None,
) -> list[str]:
    """Write `mix` in the format of the path's extension. Returns notes on what was left out.

    name: the playlist's, which by default is the file's.
    relative: write paths relative to the playlist's folder.
    prefix: "FROM=TO" writes paths for another device, with TO in place of the folder FROM.
    """
    path = typed_path(path)
    if not mix.tracks:
        raise InputError(" ".join([f"{path} was not written: there are no tracks.", *mix.notes]))
    check_destination(path, relative=relative, prefix=prefix)
    content, notes = render_playlist(mix, path, name or path.stem, relative=relative, prefix=prefix)
    replace_file(path, content)
    return notes


def render_playlist(
    mix: Mix, path: Path, name: str, *, relative: bool = False, prefix: str | None = None
) -> tuple[bytes, list[str]]:
    """What a playlist at `path` would hold, and the notes."""
    write = FORMATS[path.suffix.lower()]
    mix, notes = _as_held(mix, path)
    if spans := write in _SPANS and sum(map(has_span, mix.tracks)):
        notes.append(f"Tracks that are part of a longer file: {spans}. {_SPANS[write]}")
    if relative:
        mix = relative_to(mix, path.parent)
    if prefix is not None:
        mix, more = with_prefix(mix, prefix)
        notes += more
    return write(mix, name), notes


def lists_only_paths(path: Path) -> bool:
    return FORMATS.get(path.suffix.lower()) in (as_m3u, as_pls)


def check_destination(path: Path, *, relative: bool = False, prefix: str | None = None) -> None:
    """Raise `InputError` if a playlist could not be written there."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"The name {path.name!r} does not tell the format. End it in one of: "
            f"{', '.join(FORMATS)}."
        )
    if relative and prefix is not None:
        raise InputError("Paths can be relative or have a prefix, but not both. Choose one.")
    check_writable(path)


def _as_held(mix: Mix, path: Path) -> tuple[Mix, list[str]]:
    """The tracks that this format can hold, and notes on the rest."""
    if FORMATS[path.suffix.lower()] is as_spotify_lines:
        paste = "Copy its lines, and paste them into a playlist in Spotify's desktop app."
        return mix, [paste, *_lacking_spotify_ids(mix, path)]
    pathless = sum(not track.path for track in mix.tracks)
    if not (pathless and lists_only_paths(path)):
        return mix, []
    if pathless < len(mix.tracks):
        return mix, [f"{_leaves_out(path, pathless, mix)}, for lack of a path. {_WITHOUT_PATHS}"]
    if not any(track.spotify_uri for track in mix.tracks):
        raise MissingDataError(
            f"A {path.suffix} playlist lists files, and these tracks have no path. "
            f"{_WITHOUT_PATHS} Or import your music folder."
        )
    links = [track.model_copy(update={"path": track.spotify_uri}) for track in mix.tracks]
    instead = (
        f"These tracks have no files, so {path.name} lists their Spotify links. For lines to "
        f"paste into Spotify's desktop app, write {path.stem}.txt."
    )
    return Mix(tracks=links), [instead, *_lacking_spotify_ids(mix, path)]


def _lacking_spotify_ids(mix: Mix, path: Path) -> list[str]:
    lacking = sum(not track.spotify_uri for track in mix.tracks)
    if lacking == len(mix.tracks):
        raise MissingDataError(
            f"A {path.suffix} playlist lists Spotify links, and these tracks have no Spotify id. "
            f"{_WITHOUT_PATHS} {_MORE_SPOTIFY_IDS}"
        )
    left_out = f"{_leaves_out(path, lacking, mix)}, for lack of a Spotify id. {_MORE_SPOTIFY_IDS}"
    return [left_out] if lacking else []


def _leaves_out(path: Path, count: int, mix: Mix) -> str:
    return f"{path.name} leaves out {count} of {len(mix.tracks)} tracks"
