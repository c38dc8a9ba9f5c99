"""A playlist file's content, whatever its format."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entry:
    paths: tuple[str, ...] = ()  # other ways to the same track, the best first
    title: str = ""
    artist: str = ""
    album: str = ""
    duration_ms: int | None = None
    start_ms: int | None = None  # within a file that holds several tracks
    identifiers: tuple[str, ...] = ()  # URIs
    track_id: str = ""  # in a playlist that tunehelm wrote
    is_stream: bool = False  # then `paths` are URLs


@dataclass(frozen=True)
class Listing:
    format: str
    name: str = ""
    entries: list[Entry] = field(default_factory=list)
    is_ours: bool = False  # written by tunehelm
