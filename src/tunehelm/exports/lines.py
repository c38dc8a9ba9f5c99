"""Playlists that are lines of UTF-8: extended M3U, PLS, and links to paste into Spotify."""

from collections.abc import Iterable
from pathlib import PurePath

from tunehelm.catalog.playlist_marks import MADE_BY, VLC_M3U_OPTION, VLC_START, VLC_STOP
from tunehelm.exports.text import CONTROLS, as_uri, one_line
from tunehelm.mixing.request import Mix, Pick


def as_m3u(mix: Mix, name: str) -> bytes:
    lines = ["#EXTM3U", f"#PLAYLIST:{one_line(name)}", f"# {MADE_BY}"]
    for track in mix.tracks:
        if track.path:
            lines.append(f"#EXTINF:{_seconds(track)},{_names(track)}")
            lines += [VLC_M3U_OPTION + option for option in vlc_options(track)]
            lines.append(_entry(track.path))
    return _encoded(lines)


def as_pls(mix: Mix, name: str) -> bytes:
    located = [(track, track.path) for track in mix.tracks if track.path]
    lines = ["[playlist]", f"; {MADE_BY}"]
    for number, (track, path) in enumerate(located, 1):
        fields = {"File": _entry(path), "Title": _names(track), "Length": _seconds(track)}
        lines += [f"{key}{number}={value}" for key, value in fields.items()]
    return _encoded([*lines, f"NumberOfEntries={len(located)}", "Version=2"])


def as_spotify_lines(mix: Mix, name: str) -> bytes:
    return _encoded(one_line(track.spotify_uri) for track in mix.tracks if track.spotify_uri)


def has_span(track: Pick) -> bool:
    return bool(track.path and vlc_options(track))


def vlc_options(track: Pick) -> list[str]:
    times = {VLC_START: track.start_ms, VLC_STOP: track.end_ms}
    return [f"{option}{ms / 1000:.3f}" for option, ms in times.items() if ms]


def _encoded(lines: Iterable[str]) -> bytes:
    # A file name that is not UTF-8 gets its own bytes back.
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")


def _seconds(track: Pick) -> int:
    return -1 if track.duration_ms is None else round(track.duration_ms / 1000)


def _names(track: Pick) -> str:
    return one_line(" - ".join(filter(None, [", ".join(track.artists), track.title])))


def _entry(path: str) -> str:
    # A relative URI is no path to a player, so only a line break forces one.
    if path.splitlines() != [path] or (CONTROLS.search(path) and PurePath(path).is_absolute()):
        return as_uri(path)
    # Players take a leading # for a comment, and trim leading spaces.
    return f"./{path}" if path[0] == "#" or path[0].isspace() else path
