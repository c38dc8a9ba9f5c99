"""One size of simulated library, and what to ask of it."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from costs import Cost, run

LISTENERS = 20  # the smallest library has as many


Rows = Iterator[tuple[str, Cost]]


@dataclass
class Bench:
    folder: Path
    size: int
    method: str

    @property
    def home(self) -> Path:
        return self.folder / "home"

    @cached_property
    def _tracks(self) -> list[dict[str, Any]]:
        """The best known, which is what people seed with."""
        _, ranking = run(self.home, "next", "--top", 500, "--json", "--method", self.method)
        return json.loads(ranking)["tracks"]

    def track(self) -> dict[str, Any]:
        return random.choice(self._tracks)

    def ids(self, count: int = 3) -> list[str]:
        return [track["id"] for track in random.sample(self._tracks, count)]

    def words(self) -> str:
        track = self.track()
        return f"{track['artists'][0]} {track['title']}".lower()

    def listener(self) -> str:
        return f"u{random.randrange(LISTENERS)}"

    def command(self, *words: object, home: Path | None = None, typed: str = "") -> Cost:
        return run(home or self.home, *words, typed=typed)[0]
