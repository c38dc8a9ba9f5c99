"""What became of a track that a radio played, and what that says about the listener."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from tunehelm.catalog.tracks import Catalog
from tunehelm.mixing.length import ASSUMED_SECONDS
from tunehelm.mixing.method import Outcome

# A skip after this share of a track is a play.
MOST = 0.75
# Skips within this time, several in a row, are a hunt for some song and no verdict on each.
HASTY_SECONDS, HUNT_LENGTH = 3.0, 3
HUNT_WEIGHT = 0.5
# A like or a dislike counts for this many finishes or skips.
RATING_WEIGHT = 2.0


@dataclass(frozen=True)
class Play:
    """Until the radio is told otherwise, a track counts as heard to its end."""

    track: int
    ending: Literal["finish", "skip", "unplayable"] | None = None
    rating: Literal["like", "dislike"] | None = None
    share: float = 0.0  # of the track, heard before a skip
    hasty: bool = False
    hunted: bool = False

    def told(
        self, outcome: Outcome, ms_played: float | None, catalog: Catalog, before: Sequence[Self]
    ) -> Self:
        """This play with feedback on it. It ends only once, and the latest rating stands."""
        if outcome == "like" or outcome == "dislike":
            return replace(self, rating=outcome)
        if self.ending:
            return self
        if outcome == "finish" or ms_played is None:
            return replace(self, ending=outcome)
        duration_ms = float(catalog.number("duration_ms")[self.track])
        share = ms_played / (duration_ms if duration_ms > 0 else 1000 * ASSUMED_SECONDS)
        if share >= MOST:
            return replace(self, ending="finish")
        hasty = ms_played < 1000 * HASTY_SECONDS
        run = hasty + sum(play.hasty for play in before[1 - HUNT_LENGTH :])
        return replace(self, ending="skip", share=share, hasty=hasty, hunted=run == HUNT_LENGTH)

    @property
    def outcome(self) -> Outcome:
        return self.rating or ("skip" if self.ending == "skip" else "finish")

    @property
    def liking(self) -> float:
        """From 0, for a dislike or a skip at the start, to 1."""
        return {"dislike": 0.0, "skip": self.share}.get(self.outcome, 1.0)

    @property
    def weight(self) -> float:
        """How much the play counts as evidence, where a finish counts 1."""
        if self.ending == "unplayable":
            return 0.0
        return RATING_WEIGHT if self.rating else HUNT_WEIGHT if self.hunted else 1.0

    @property
    def is_welcome(self) -> bool:
        return self.weight > 0 and self.outcome in ("finish", "like")
