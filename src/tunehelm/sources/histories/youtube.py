"""The watch history in Google Takeout, of which only YouTube Music's rows are kept."""

import math
import re
from os.path import commonprefix
from typing import Any, NamedTuple

from tunehelm.sources.histories.fields import LeftOutError, iso_seconds, tidy
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.rows import has_keys
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.members import Member
from tunehelm.sources.names import DASH

# Each title is wrapped in a verb, in the account's language. Other verbs are inferred.
_VERBS = [("Watched ", ""), ("", " angesehen")]
_TOPIC = re.compile(r" [-–] (Topic|Thema|Tema|Sujet|トピック|тема)$")
_VIDEO_LABEL = re.compile(
    r"\s*[(\[](?:official\b[^)\]]*|(?:music |lyrics? )?video|audio|lyrics?|visuali[sz]er|hd|hq|4k)"
    r"[)\]]",
    re.IGNORECASE,
)


class _View(NamedTuple):
    title: str
    channel: str
    start: float


class YouTubeMusic(Reader):
    source, format = "youtube", "YouTube Music"

    @staticmethod
    def recognises(head: str) -> bool:
        is_youtube = re.search(r'"header"\s*:\s*"YouTube', head) is not None
        return is_youtube and has_keys(head, "title", "time")

    def read(self, member: Member) -> None:
        views = self.history.each(self.json_rows(member), _view)
        before, after = _verb({view.title for view in views})

        def add(view: _View) -> None:
            song = _song(view.title.removeprefix(before).removesuffix(after), view.channel)
            # Skipped songs are listed like any other.
            self.history.listen(song, view.start, outcome=math.nan)

        self.history.each(views, add)


def _view(row: dict[str, Any]) -> _View:
    if row["header"].split() != ["YouTube", "Music"] or row.get("details"):
        raise LeftOutError("ordinary video or advert")
    if "watch?v=" not in row.get("titleUrl", "") or not row.get("subtitles"):
        raise LeftOutError("removed video, or no channel")
    return _View(tidy(row["title"]), tidy(row["subtitles"][0]["name"]), iso_seconds(row["time"]))


def _verb(titles: set[str]) -> tuple[str, str]:
    """The words that stand before and after every song's name."""
    for before, after in _VERBS:
        wrapped = sum(title.startswith(before) and title.endswith(after) for title in titles)
        if 2 * wrapped > len(titles):
            return before, after
    if len(titles) < 2:
        return "", ""
    before = commonprefix(list(titles))  # noqa: RUF071 (these are not paths)
    after = commonprefix([title[::-1] for title in titles])[::-1]  # noqa: RUF071
    # Two names may share their first or last letters by chance.
    return re.sub(r"[A-Za-z]+$", "", before), re.sub(r"^[A-Za-z)\]]+", "", after)


def _song(title: str, channel: str) -> Song:
    if _TOPIC.search(channel):
        return Song(title, _TOPIC.sub("", channel))
    # An upload, such as "Artist - Song (Official Video)" on ArtistVEVO.
    first, *rest = DASH.split(_VIDEO_LABEL.sub("", title), maxsplit=1)
    return Song(rest[0], first) if rest else Song(first, channel.removesuffix("VEVO"))
