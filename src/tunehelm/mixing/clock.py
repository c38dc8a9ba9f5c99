"""The time of day as a mix goes on, and the hour that it falls in."""

from datetime import UTC, datetime

from tunehelm.mixing.quotas import HOUR_SECONDS


class Clock:
    """With a start that the request gave, hours are those of its zone. Else they begin with it."""

    def __init__(self, start: float, given: datetime | None) -> None:
        self.start = self.time = start  # Unix seconds
        self._given = given
        local = self.moment(start)
        past = 60 * local.minute + local.second + local.microsecond / 1e6 if local else 0
        self.hour_start = round(start - past, 6)

    @property
    def hour_end(self) -> float:
        return self.hour_start + HOUR_SECONDS

    def advance(self, seconds: float) -> None:
        self.time = round(self.time + seconds, 6)

    def turn_hour(self) -> None:
        self.hour_start += (self.time - self.hour_start) // HOUR_SECONDS * HOUR_SECONDS

    def moment(self, time: float) -> datetime | None:
        """Always with its offset, so that the hour which repeats in autumn is not ambiguous."""
        return self._given and datetime.fromtimestamp(time, UTC).astimezone(self._given.tzinfo)

    def place(self, position: int) -> str:
        now = self.moment(self.time)
        return f"track {position:,}" + (f" ({now:%Y-%m-%d %H:%M})" if now else "")

    def hour(self) -> str:
        if start := self.moment(self.hour_start):
            return f"the hour from {start:%Y-%m-%d %H:%M}"
        return f"hour {round((self.hour_start - self.start) / HOUR_SECONDS) + 1} of the mix"
