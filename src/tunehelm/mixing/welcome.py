"""How welcome each track would be, from 0 to 1, judged from a session's latest tracks.

There are two accounts of a listener, and each is a Gaussian process. One listener goes by style,
artist and lists. The other is Wang's, who goes by measures such as tempo and energy. The two
predictions are averaged by how likely each account makes this session's feedback.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best, softmax
from tunehelm.model.atlas import VARIANCE, Atlas


class Account(NamedTuple):
    belief: float  # before any feedback
    # The usual welcome, and its rise with a track's fame.
    usual: float
    fame: float
    # The variance of welcome that comes from each source.
    style: float
    traits: float
    shared: float
    noise: float


BY_STYLE = Account(0.6, 0.39, 0.08, style=0.17, traits=0.004, shared=0.016, noise=0.05)
BY_TRAITS = Account(0.4, 0.33, 0.0, style=0.025, traits=0.125, shared=0.01, noise=0.07)
# Outcomes are not Gaussian, so their likelihoods are surer than they should be.
TEMPERING = 0.6
SEARCH_BELIEF = 0.3


class Impression(NamedTuple):
    track: int
    liking: float
    weight: float
    clock: float  # evidence fades by e in one unit


class Welcome:
    def __init__(self, atlas: Atlas, impressions: Sequence[Impression], clock: float) -> None:
        seen, likings, weights, clocks = map(np.array, zip(*impressions, strict=True))
        self._atlas, self._seen = atlas, seen
        traits, alike = atlas.traits[seen], atlas.covariance(seen, seen)
        np.fill_diagonal(alike, VARIANCE)
        accounts = np.array([BY_STYLE, BY_TRAITS] if traits.any() else [BY_STYLE])
        # Each of these is (accounts, 1, 1), so that one solve serves all.
        belief, usual, fame, style, by_traits, shared, noise = accounts.T[:, :, None, None]
        covariances = style * alike + by_traits * (traits @ traits.T) + shared
        covariances *= np.exp(-abs(clocks[:, None] - clocks))
        whitening = np.linalg.inv(np.linalg.cholesky(covariances + noise * np.diag(1 / weights)))
        surprises = (likings - usual - fame * atlas.fame[seen]) @ whitening.swapaxes(1, 2)
        likelihoods = (np.log(whitening.diagonal(0, 1, 2)) - surprises[:, 0] ** 2 / 2).sum(1)
        beliefs = softmax(np.log(belief.ravel()) + TEMPERING * likelihoods)
        faded = whitening * np.exp(clocks - clock)
        votes = beliefs[:, None] * (surprises @ faded)[:, 0]
        self._style_votes = (style.ravel() @ votes).astype(np.float32)
        self._trait_weights = (by_traits.ravel() @ votes @ traits).astype(np.float32)
        self._whitening = (faded[0] * BY_STYLE.style**0.5).astype(np.float32)
        self._belief_in_traits = 1 - beliefs[0]

    def by_style(self, tracks: Ints) -> tuple[Floats, Floats]:
        """How far the evidence moves each track's welcome, and the doubt that is left, near 1."""
        shared = BY_STYLE.shared / BY_STYLE.style
        covariance = self._atlas.covariance(self._seen, tracks)
        covariance += shared
        explained = self._whitening @ covariance
        left = VARIANCE + shared - np.einsum("ij,ij->j", explained, explained)
        return self._style_votes @ covariance, np.sqrt(np.maximum(left, 0))

    def by_traits(self, tracks: Ints) -> Floats:
        return self._atlas.traits.take(tracks, axis=0) @ self._trait_weights

    def best_by_traits(self, count: int) -> Ints:
        """From all over the catalogue, if traits matter enough to be worth the search."""
        atlas = self._atlas
        if self._belief_in_traits < SEARCH_BELIEF:
            return atlas.landmarks[:0]
        return atlas.landmarks[best(self._trait_weights @ atlas.probes, count)]
