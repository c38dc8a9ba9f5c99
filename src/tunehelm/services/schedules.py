"""When a saved mix is made again: a few words, in the machine's local time."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self

from tunehelm.errors import InputError

# Before breakfast, and after the hours that daylight saving skips or repeats.
USUAL_TIME = time(5)
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_EVERY_DAY = frozenset(range(7))
_GROUPS = {"daily": _EVERY_DAY, "weekdays": frozenset(range(5)), "weekends": frozenset({5, 6})}
_SYNONYMS = {"day": _EVERY_DAY, "weekly": {0}, "week": {0}}
_FILLERS = ("every", "on", "at", "and")
_HOURS = re.compile(r"hourly|(?:every )?(?:hour|(\d\d?) ?h(?:ours?)?)")
_TIME = re.compile(r"(?:^| )([01]?\d|2[0-3])[:.]([0-5]\d)$")


@dataclass(frozen=True)
class Schedule:
    words: str  # in one spelling, however it was typed
    weekdays: frozenset[int] = frozenset()  # Monday is 0
    times: tuple[time, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        words = " ".join(text.casefold().replace(",", " ").split())
        if words in ("never", "manual"):
            return cls("never")
        if (found := _HOURS.fullmatch(words)) and 0 < (hours := int(found[1] or 1)) <= 12:
            times = tuple(map(time, range(0, 24, hours)))
            return cls(f"every {hours} hours" if hours > 1 else "hourly", _EVERY_DAY, times)
        found = _TIME.search(words)
        at = time(int(found[1]), int(found[2])) if found else USUAL_TIME
        named = [it for it in _TIME.sub("", words).split() if it not in _FILLERS]
        if "weekly" in named and len(named) > 1:
            named.remove("weekly")
        days = [_days_of(word) for word in named or ["daily"] * bool(found)]
        if not days or not all(days):
            raise InputError(
                f"{text[:50]!r} is not a schedule. Use words such as daily, daily 06:30, "
                "weekdays 17:00, mon,thu 06:00, every 6 hours, or never."
            )
        weekdays = frozenset().union(*days)
        return cls(f"{_named(weekdays)} {at:%H:%M}", weekdays, (at,))

    def next_after(self, moment: float) -> float | None:
        """Both are Unix seconds."""
        days = (date.fromtimestamp(moment) + timedelta(days=ahead) for ahead in range(8))
        turns = (
            datetime.combine(day, at).timestamp()
            for day in days
            for at in self.times
            if day.weekday() in self.weekdays
        )
        return next((turn for turn in turns if turn > moment), None)


def _days_of(word: str) -> frozenset[int]:
    if group := _GROUPS.get(word) or _GROUPS.get(f"{word}s") or _SYNONYMS.get(word):
        return frozenset(group)
    return frozenset(n for n, day in enumerate(_DAYS) if word[2:] and f"{day}s".startswith(word))


def _named(weekdays: frozenset[int]) -> str:
    listed = ",".join(_DAYS[day][:3] for day in sorted(weekdays))
    return next((name for name, days in _GROUPS.items() if days == weekdays), listed)
