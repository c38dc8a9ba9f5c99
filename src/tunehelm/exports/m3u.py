"""Extended M3U in UTF-8: a line of names and a line with the path, for each track."""

from tunehelm.exports.text import as_uri, one_line
from tunehelm.mixing.request import Mix, Pick


def as_m3u(mix: Mix, name: str) -> bytes:
    lines = ["#EXTM3U", f"#PLAYLIST:{one_line(name)}"]
    for track in mix.tracks:
        if track.path:
            lines += [_info(track), _entry(track.path)]
    # A file name that is not UTF-8 gets its own bytes back.
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")


def _info(track: Pick) -> str:
    seconds = -1 if track.duration_ms is None else round(track.duration_ms / 1000)
    names = " - ".join(filter(None, [", ".join(track.artists), track.title]))
    return f"#EXTINF:{seconds},{one_line(names)}"


def _entry(path: str) -> str:
    if path.splitlines() != [path]:
        return as_uri(path)
    # Players take a leading # for a comment, and trim leading spaces.
    return f"./{path}" if path[0] == "#" or path[0].isspace() else path
