"""Tracks that a mention might be, for the user to choose from."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

from tunehelm.catalog.names import people
from tunehelm.catalog.titles import read_title
from tunehelm.matching.evidence import lengths_differ, scripts_differ
from tunehelm.matching.profiles import Profile

MOST_CANDIDATES = 3
# RapidFuzz scores likeness from 0 to 100.
_LEAST_TITLE_LIKENESS = 80
_LEAST_ARTIST_LIKENESS = 75


class Candidates:
    def __init__(self, names: Sequence[tuple[str, str]]) -> None:
        """names: each track's title and first artist."""
        self._titles = [read_title(title).name for title, _ in names]
        self._artists = [people(artist)[0] for _, artist in names]

    def like(self, profile: Profile) -> list[int]:
        """The places of the likeliest tracks, best first."""
        title = profile.title.name
        if not title and profile.paths:
            title = read_title(profile.paths[0].parts[0].rpartition(" - ")[2]).name
        if not title:
            return []
        [titles] = process.cdist([title], self._titles, score_cutoff=_LEAST_TITLE_LIKENESS)
        scored = []
        for place in np.flatnonzero(titles).tolist():
            artist = max(
                (fuzz.ratio(it, self._artists[place]) for it in profile.people), default=100
            )
            unreadable = artist == 0 and scripts_differ(profile.people[0], self._artists[place])
            if artist >= _LEAST_ARTIST_LIKENESS or unreadable:
                scored.append((-float(titles[place]) - artist, place))
        return [place for _, place in sorted(scored)[:MOST_CANDIDATES]]


def difference(one: Profile, other: Profile) -> str:
    """What stands between two mentions, in a few words."""
    if not one.named:
        return "no names to compare"
    reasons = {
        "title": one.song != other.song,
        "version": one.title.version != other.title.version,
        "artist": one.people != other.people,
        "length": lengths_differ(one, other),
    }
    named = [name for name, holds in reasons.items() if holds]
    return f"other {' and '.join(named)}" if named else "same names"
