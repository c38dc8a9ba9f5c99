"""Tracks that are out of place in an ordinary mix: seasonal, spoken, very short or very long."""

import re
from typing import Literal, get_args

import numpy as np

from tunehelm.catalog.arrays import Bools, Texts
from tunehelm.catalog.names import fold
from tunehelm.catalog.tracks import Catalog, Labels

Kind = Literal["seasonal", "spoken", "short", "long"]
KINDS: tuple[Kind, ...] = get_args(Kind)

SHORT_SECONDS, LONG_SECONDS = 45, 20 * 60
# In a library of clips, or of symphonies, the limits move with the median length.
SHORT_OF_MEDIAN, LONG_OF_MEDIAN = 0.4, 4
# Spotify documents values above 0.66 as probably all speech, but some rap reaches that.
SPEECHINESS = 0.85
# Crowd-made tags run to dozens, and the late ones are noise.
LEADING_GENRES = 3

_CHRISTMAS = (
    r"christmas\w*|x ?mas|weihnacht\w*|navidad\w*|navidenos?|villancicos?|natale"
    r"|kerstmis|yuletide|hanukkah|chanukah|joyeux noel|de noel|first no[ew]+l|рождеств\w*"
)
_CAROLS = (
    r"jingle bells?|santa claus|santa baby|sleigh ride|silent night|stille nacht|o holy night"
    r"|winter wonderland|let it snow|deck the halls?|frosty the snowman|rudolph the red"
    r"|little drummer boy|auld lang syne|fairytale of new york|carol of the bells|mistletoe"
    r"|o come all ye faithful|hark the herald|away in a manger|god rest ye merry|o tannenbaum"
    r"|most wonderful time of the year|baby its cold outside|little town of bethlehem"
)
_SEASONAL_NAME = re.compile(rf"\b(?:{_CHRISTMAS}|{_CAROLS})\b|クリスマス|圣诞|聖誕")
_SEASONAL_GENRE = re.compile(rf"\b(?:{_CHRISTMAS}|holidays?|seasonal|carols?|noel|halloween)\b")
_SPEECH = r"audio ?books?|podcasts?|horbuch\w*|horspiel\w*|audiolibros?|livres? audio|аудиокниг\w*"
_SPOKEN_ALBUM = re.compile(rf"\b(?:{_SPEECH}|unabridged)\b")
_SPOKEN_TITLE = re.compile(r"\b(?:skit|interview|commentary)$")
_SPOKEN_GENRE = re.compile(
    rf"\b(?:{_SPEECH}|spoken|speech|audio theatre|radio (?:play|drama)|stand ?up)\b"
    r"|^(?:comedy|interviews?|lectures?|sermons?|poetry|talk|news)$"
)


def kinds_of(catalog: Catalog) -> dict[str, Bools]:
    """For each kind, whether each track is of it."""
    titles = [fold(title) for title in catalog.titles]
    seasonal = _matching(titles, _SEASONAL_NAME) | _labelled(catalog.albums, _SEASONAL_NAME)
    seasonal |= _labelled(catalog.genres, _SEASONAL_GENRE)
    spoken = _matching(titles, _SPOKEN_TITLE) | _labelled(catalog.albums, _SPOKEN_ALBUM)
    spoken |= _labelled(catalog.genres, _SPOKEN_GENRE) | _in_spoken_folder(catalog.paths)
    speechiness = catalog.number("speechiness")
    if not (speechiness > 1).any():  # else it is not on Spotify's scale
        spoken |= speechiness > SPEECHINESS
    seconds = catalog.number("duration_ms") / 1000
    music = seconds[catalog.offered][~spoken[catalog.offered]]
    median = np.median(music[music > 0]) if (music > 0).any() else np.nan
    return {
        "seasonal": seasonal,
        "spoken": spoken,
        "short": (seconds > 0) & (seconds < min(SHORT_OF_MEDIAN * median, SHORT_SECONDS)),
        "long": seconds > max(LONG_OF_MEDIAN * median, LONG_SECONDS),
    }


def _matching(names: list[str], pattern: re.Pattern[str]) -> Bools:
    return np.fromiter((pattern.search(name) is not None for name in names), bool, len(names))


def _labelled(labels: Labels, pattern: re.Pattern[str]) -> Bools:
    leading = labels.of_track.heads(LEADING_GENRES)
    matches = _matching([fold(name) for name in labels.names], pattern)
    return np.bincount(leading.owners, matches[leading.values], len(leading)) > 0


def _in_spoken_folder(paths: Texts) -> Bools:
    pattern = re.compile(r"[/\\](?:audio ?books?|podcasts?|hörbücher)[/\\]|\.m4b$", re.IGNORECASE)
    return _matching(list(paths), pattern)
