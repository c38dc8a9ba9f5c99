"""From a track as a row has it to a mention."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tunehelm.catalog.mentions import Codes, Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.records import Standing
from tunehelm.sources.codes import as_isrc, as_mbid
from tunehelm.sources.histories.fields import NO_NAMES, NOT_UNICODE, LeftOutError, tidy


class Song(NamedTuple):
    """A track as one row has it. Its names and codes are tidied once, however often it comes."""

    title: str
    artists: str | tuple[str, ...]  # a credit that is still to be split, or the artists
    album: str = ""
    id: str = ""  # the service's own; without one, the track is known by its names
    standing: Standing = Standing.HEARD
    spotify: str = ""
    mbid: str = ""
    isrc: str = ""
    genres: tuple[str, ...] = ()
    columns: tuple[tuple[str, float | str], ...] = ()
    path: str = ""


def mention_of(song: Song) -> Mention:
    credited = song.artists
    artists = _names(credited) if isinstance(credited, tuple) else _credits(credited)
    mention = Mention(
        tidy(song.id),
        song.standing,
        tidy(song.title),
        artists,
        tidy(song.album),
        song.genres and _names(song.genres),
        columns=dict(song.columns),
        codes=Codes(as_mbid(song.mbid or ""), as_isrc(song.isrc or ""), song.spotify),
        points_to=(song.path,) if song.path else (),
    )
    if "\ufffd" in "".join((mention.title, *artists)) and not (song.path or song.spotify):
        raise LeftOutError(NOT_UNICODE)
    if mention.id:
        return mention
    if not mention.title or not artists:
        raise LeftOutError(NO_NAMES)
    return mention.known_by_names()


@lru_cache(maxsize=10_000)
def _credits(credit: str) -> tuple[str, ...]:
    return split_credits(tidy(credit))


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, names))))
