"""One mix in the making: taste, its seeds, the sliders and the rules, a track at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best, log_softmax
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.seeds import Seeds, Theme
from tunehelm.mixing.steering import Slider

# Picks are drawn from taste raised to 1 / TEMPERATURE: varied, but seldom from its long tail.
TEMPERATURE = 0.4
# A log-probability that is still above zero as a probability, once it has been sharpened.
LEAST_TASTE = -250
# The weight of taste as it stood after the seeds, which keeps a long mix near them.
ANCHOR = 0.5
# After the first step only the best tracks are scored, so a step costs the same in any library.
POOL, POOL_PER_TRACK = 3000, 10
# The share of the picks that an artist's or a genre's tracks get at least, when it is a seed.
ARTIST_SHARE, GENRE_SHARE = 0.8, 0.9
# A slider is the reason for a track if it made that track this many times likelier, as a log.
DECISIVE_LIFT = 1.0


class Step(NamedTuple):
    track: int
    score: float
    reason: str


class Walk:
    def __init__(
        self,
        method: Method,
        context: Context,
        seeds: Seeds,
        rules: Rules,
        sliders: list[Slider],
        rng: np.random.Generator,
    ) -> None:
        self._method, self._rules, self._sliders, self._rng = method, rules, sliders, rng
        self._state = method.start(context)
        self._previous = int(seeds.played[-1]) if len(seeds.played) else None
        self._has_history = len(context.history) > 0
        self._pool = rules.eligible
        self._settled = False
        self._anchor = np.zeros(len(method.data.catalog), np.float32)
        self._themes = seeds.themes
        self._theme_of = np.full(len(method.data.catalog) if seeds.themes else 0, -1)
        for number, theme in enumerate(seeds.themes):
            self._theme_of[theme.tracks] = number

    def __iter__(self) -> Iterator[Step]:
        while len(allowed := self._rules.allowed(self._pool)):
            step = self._choose(allowed)
            self._rules.record(step.track)
            self._state = self._method.advance(self._state, step.track)
            self._previous, self._has_history = step.track, True
            yield step

    def _choose(self, allowed: Ints) -> Step:
        taste = self._taste(allowed) if self._settled else self._open(allowed)
        logits, pulls = self._steer(allowed, taste)
        place = int(np.argmax(sum(pulls, logits) + self._rng.gumbel(size=len(allowed))))
        lifts = [pull[place] - np.exp(logits) @ pull for pull in pulls]
        track = int(allowed[place])
        return Step(track, float(taste[place]), self._reason(track, lifts))

    def _taste(self, tracks: Ints) -> Floats:
        latest = self._method.scores(self._state, tracks)
        return log_softmax(self._anchor.take(tracks) + (1 - ANCHOR) * latest.astype(np.float64))

    def _open(self, allowed: Ints) -> Floats:
        """Look once at every eligible track: set the anchor, the sliders' goals and the pool.

        A mix with no seeds does so again after its first track, which then serves as the seed.
        """
        tracks, method, length = self._rules.eligible, self._method, self._rules.tracks_wanted
        taste = method.scores(self._state, tracks)
        self._settled = self._has_history
        if self._settled:
            anchor = ANCHOR * taste + method.belonging(self._state, tracks)
            self._anchor[tracks], taste = anchor, anchor + (1 - ANCHOR) * taste
        taste = log_softmax(taste.astype(np.float64))
        for slider in self._sliders:
            slider.aim(slider.levels(self._previous, tracks), np.exp(taste), length)
        if self._settled and len(tracks) > (size := max(POOL, POOL_PER_TRACK * length)):
            logits, pulls = self._steer(tracks, taste)
            lasting = [p for p, s in zip(pulls, self._sliders, strict=True) if s.lasting]
            self._pool = np.sort(tracks[best(sum(lasting, logits), size)])
        return log_softmax(taste[np.searchsorted(tracks, allowed)])

    def _steer(self, tracks: Ints, taste: Floats) -> tuple[Floats, list[Floats]]:
        """The log-probability of each unsteered pick, and what each slider adds to it."""
        logits = self._themed(tracks, log_softmax(taste.clip(LEAST_TASTE) / TEMPERATURE))
        pulls = [s.pull(s.levels(self._previous, tracks), np.exp(logits)) for s in self._sliders]
        return logits, pulls

    def _themed(self, tracks: Ints, log_probabilities: Floats) -> Floats:
        """Give the seed artists and genres their share, equally, and the rest to all tracks."""
        if not self._themes:
            return log_probabilities
        theme_of = self._theme_of.take(tracks) + 1
        masses = np.bincount(theme_of, np.exp(log_probabilities), len(self._themes) + 1)[1:]
        shares = np.array([_share(theme) for theme in self._themes]) / len(self._themes)
        gains = np.append(0, shares / np.maximum(masses, 1e-300)) + 1 - shares.sum()
        return log_softmax(log_probabilities + np.log(gains).take(theme_of))

    def _reason(self, track: int, lifts: list[float]) -> str:
        decisive = [s for s, lift in zip(self._sliders, lifts, strict=True) if lift > DECISIVE_LIFT]
        steered = [slider.reason(self._previous, track) for slider in decisive]
        theme = self._theme_of[track] if self._themes else -1
        own = self._themes[theme].reason if theme >= 0 else self._method.reason(self._state, track)
        return "; ".join([*filter(None, [*steered, own])][:2]) or "among the best fits for the mix"


def _share(theme: Theme) -> float:
    return ARTIST_SHARE if theme.is_artist else GENRE_SHARE
