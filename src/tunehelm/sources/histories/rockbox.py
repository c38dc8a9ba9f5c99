"""The .scrobbler.log of Rockbox and of other portable players."""

import re
from datetime import UTC, datetime

from tunehelm.catalog.batch import Outcome
from tunehelm.sources.histories.fields import (
    DAMAGED,
    NO_NAMES,
    LeftOutError,
    is_dated,
    known_numbers,
    number,
)
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.members import Member

_OUTCOMES = {"L": Outcome.PLAYED, "S": Outcome.SKIPPED}
_UNTAGGED = "<UNTAGGED>"


class Rockbox(Reader):
    source, format = "rockbox", "Rockbox"

    @staticmethod
    def recognises(head: str) -> bool:
        return head.lstrip().startswith("#AUDIOSCROBBLER/")

    def read(self, member: Member) -> None:
        lines = re.split(r"[\r\n\0]+", member.unicode())
        in_utc = any(line.startswith("#TZ/UTC") for line in lines)
        rows = [line.split("\t") for line in lines if line.strip()]
        # An artist's name may begin with "#" too.
        rows = [row for row in rows if not row[0].startswith("#") or _is_listen(row)]
        self.history.each(rows, lambda row: self._add(row, in_utc=in_utc))
        zone = self.context.zone or "this machine's time zone; --timezone names another"
        note = f"Its times are the player's own, and were read in {zone}."
        if not in_utc and note not in self.history.report.notes:
            self.history.report.notes.append(note)

    def _add(self, row: list[str], *, in_utc: bool) -> None:
        if not _is_listen(row):
            raise LeftOutError(DAMAGED)
        artist, album, title, track, seconds, mark, clock, mbid = [*row, ""][:8]
        if _UNTAGGED in (artist, title):
            raise LeftOutError(NO_NAMES)
        start = number(clock)
        if is_dated(start) and not in_utc:
            start = datetime.fromtimestamp(start, UTC).replace(tzinfo=self.context.zone).timestamp()
        numbers = known_numbers(duration_ms=number(seconds) * 1000, track_number=track)
        song = Song(title, artist, album.replace(_UNTAGGED, ""), mbid=mbid, columns=numbers)
        self.history.listen(song, start, _OUTCOMES[mark.strip()])


def _is_listen(row: list[str]) -> bool:
    return len(row) >= 7 and row[5].strip() in _OUTCOMES and not row[0].startswith("# FAILED")
