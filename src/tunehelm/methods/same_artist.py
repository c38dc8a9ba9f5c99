"""The greatest hits of the artists that were just heard."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import MissingDataError
from tunehelm.methods.voting import Voting, popularity_prior
from tunehelm.mixing.method import Context, Fitting
from tunehelm.model.pairs import Pairs


@dataclass(frozen=True)
class SameArtist(Voting):
    """The most popular tracks of the artists in the history."""

    works: Pairs  # each artist's tracks, with the part of the artist's vote that each gets

    settings: ClassVar[dict[str, tuple[Any, ...]]] = {
        "decay": (0.9, 1.0, 0.97, 0.7, 0.3, 0.0),
        # At 1 every artist has one vote to share out; at 0 a popular artist has more.
        "damping": (1.0, 0.5, 0.0),
    }

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        chosen, tracks = cls.chosen(fitting), data.catalog.artists.tracks
        if not len(tracks):
            raise MissingDataError("No track has an artist. Import tracks with an artist column.")
        prior = popularity_prior(data)
        totals = np.bincount(tracks.owners, prior[tracks.values])
        shares = prior[tracks.values] / totals[tracks.owners] ** chosen["damping"]
        return cls(data, prior, chosen["decay"], Pairs(tracks, shares.astype(np.float32)))

    def votes(self, voters: Ints, weights: Floats) -> Floats:
        credited = self.data.catalog.artists.of_track.take(voters)
        artists, artist_of = np.unique(credited.values, return_inverse=True)
        by_artist = np.bincount(artist_of, weights[credited.owners]).astype(np.float32)
        return self.works.total(artists, by_artist, len(self.prior))

    def reason(self, state: Context, track: int) -> str | None:
        artists = self.data.catalog.artists
        heard = artists.of_track.take(self.voters(state)[0]).values
        shared = heard[np.isin(heard, artists.of_track[track])]
        return f"more by {artists.names[shared[-1]]}" if len(shared) else None
