"""What a saved mix asks for, where it goes, and when."""

# Pydantic copies each default, so a dict is safe as one.
# ruff: noqa: RUF012

import re
import time
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from tunehelm.mixing.queries import request_of
from tunehelm.mixing.request import MAX_DAILY_MIXES, DailyRequest, MixRequest
from tunehelm.mixing.schema import Schema, UserInput
from tunehelm.players.protocol import playlist_name
from tunehelm.services.schedules import Schedule

# These hold the mark by which tunehelm knows a file as its own.
Format = Literal["m3u8", "m3u", "pls", "xspf", "jspf"]
Text = Annotated[str, Field(min_length=1, max_length=4096)]

_NOT_SAVED = ("listener", "now", "player")
# A playlist folder is often copied to a phone or shared with Windows.
_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*]|^\.|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I)
_LONGEST_STEM_BYTES = 240


def _as_schedule(text: str) -> str:
    return Schedule.parse(text).words


class Plan(UserInput):
    name: Annotated[str, Field(max_length=90), AfterValidator(playlist_name)]  # of the playlist
    daily: bool = False  # the day's mixes, as "NAME 1" and so on, in place of one mix
    request: dict[str, Any] = {}  # the fields of a mix's request, or of the daily mixes'
    schedule: Annotated[str, Field(max_length=200), AfterValidator(_as_schedule)] = "daily 05:00"
    to: Text | None = None  # a connected player
    folder: Text | None = None  # or else a folder, by its absolute path
    format: Format = "m3u8"
    relative: bool = False
    path_prefix: Text | None = None

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if (self.to is None) == (self.folder is None):
            raise ValueError("Give one destination: a player to send it to, or a folder.")
        if self.folder and not Path(self.folder).is_absolute():
            raise ValueError("Give the folder's whole path.")
        if self.to and (self.relative or self.path_prefix):
            raise ValueError("Relative paths and a path prefix are for a folder, not a player.")
        if fixed := [name for name in _NOT_SAVED if name in self.request]:
            raise ValueError(f"A saved request cannot hold {fixed[0]}. Leave it out.")
        self.asked()
        return self

    def asked(self, **more: Any) -> MixRequest | DailyRequest:
        fields = self.request | more
        return request_of(DailyRequest, fields) if self.daily else request_of(MixRequest, fields)

    def playlist_names(self) -> list[str]:
        numbered = [f"{self.name} {number + 1}" for number in range(MAX_DAILY_MIXES)]
        return numbered if self.daily else [self.name]

    def file_of(self, playlist: str) -> Path:
        """Always directly in the folder."""
        stem = _NOT_IN_A_FILE_NAME.sub("_", self.name).encode()[:_LONGEST_STEM_BYTES]
        number = playlist.removeprefix(self.name)
        return Path(self.folder or "", f"{stem.decode(errors='ignore')}{number}.{self.format}")

    def words_for_tracks(self) -> list[str]:
        """Those that may be the ids of tracks."""
        if isinstance(asked := self.asked(), DailyRequest):
            return []
        return [*asked.seeds, *asked.exclude_tracks, *filter(None, [asked.toward])]

    def with_ids(self, present: Mapping[str, str]) -> Self:
        """present: the id that each track has now, by the one that it had."""
        request = self.asked().model_dump(mode="json", exclude_unset=True)
        for name in request.keys() & {"seeds", "exclude_tracks"}:
            request[name] = [present.get(said, said) for said in request[name]]
        if request.get("toward") in present:
            request["toward"] = present[request["toward"]]
        return self.model_copy(update={"request": request})


class SavedMix(Schema):
    id: str
    listener: str
    plan: Plan
    is_trusted: bool = Field(exclude=True)  # whether its author may see all the home
    due_at: datetime | None
    refreshed_at: datetime | None  # the last time that it succeeded
    tracks: int  # that were delivered then
    notes: list[str]
    error: str | None  # of the last try

    @property
    def is_due(self) -> bool:
        return self.due_at is not None and self.due_at.timestamp() <= time.time()
