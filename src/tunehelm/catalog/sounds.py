"""What analysis heard in each track."""

from dataclasses import dataclass

from tunehelm.catalog.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Sounds:
    """`rows` and `unfit` have a row for each track; the rest, for each analysed track."""

    rows: Ints  # the track's row in the other arrays, or -1
    unfit: Bools  # silent, or not decodable: no mix should hold it
    body: Floats  # descriptors of the whole track, in their own units
    starts: Floats  # of its first seconds
    ends: Floats  # of its last seconds, in the same columns as `starts`
    named: dict[str, Floats]  # tempo, loudness and so on; NaN where unknown
    frames: Ints  # (analysed, 12, time): timbre, quantised
