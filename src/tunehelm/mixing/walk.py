"""One mix in the making: taste, its seeds, the sliders and the rules, a track at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, best, log_softmax, softmax
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.seeds import Seeds, Theme
from tunehelm.mixing.slider import Slider
from tunehelm.mixing.steering import Popular, Recent, Smooth
from tunehelm.model.head import Choice, Head

# Picks are drawn from taste raised to 1 / TEMPERATURE: varied, but seldom from its long tail.
TEMPERATURE = 0.4
# A log-probability that is still above zero as a probability, once it has been sharpened.
LEAST_LOG_PROBABILITY = -250
# The weight of taste as it stood after the seeds, which keeps a long mix near them.
ANCHOR = 0.5
# After the first step only the best tracks are scored, so a step costs the same in any library.
POOL, POOL_PER_TRACK = 1000, 10
# The share of the picks that an artist's or a genre's tracks get at least, when it is a seed.
ARTIST_SHARE, GENRE_SHARE = 0.97, 0.9
# Gumbel noise from 24 random bits cannot make up a greater gap than this.
NOISE_RANGE = 20
# A slider is the reason for a track if it made that track this many times likelier, as a log.
DECISIVE_LIFT = 1.0


class Step(NamedTuple):
    track: int
    score: float
    reason: str


class Steered(NamedTuple):
    logits: Floats  # each track's unsteered log-odds of being picked
    pulls: list[Floats]  # what each slider adds to that
    usual_pulls: list[Floats]  # what each adds to an unsteered pick, on average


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
        self._head = method.steering_head() if sliders else None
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
            step = self._follow(allowed) if self._settled else self._open(allowed)
            self._rules.record(step.track)
            self._state = self._method.advance(self._state, step.track)
            self._previous, self._has_history = step.track, True
            yield step

    def _follow(self, allowed: Ints) -> Step:
        latest = self._method.scores(self._state, allowed)
        taste = log_softmax(self._anchor.take(allowed) + (1 - ANCHOR) * latest)
        steered = self._steer(allowed, taste)
        if self._head:
            steered = self._shifted(self._head, allowed, taste, steered)
        return self._pick(allowed, taste, steered, True)

    def _open(self, allowed: Ints) -> Step:
        """Look once at every eligible track: set the anchor, the sliders' goals and the pool.

        A mix with no seeds does so again after its first track, which then serves as the seed.
        """
        tracks, length = self._rules.eligible, self._rules.tracks_wanted
        taste = self._method.scores(self._state, tracks)
        self._settled = self._has_history
        if self._settled:
            belonging = self._method.belonging(self._state, tracks)
            self._anchor[tracks], taste = ANCHOR * taste + belonging, taste + belonging
        taste = log_softmax(taste)
        for slider in self._sliders:
            slider.aim(slider.levels(self._previous, tracks), np.exp(taste), length)
        steered = self._steer(tracks, taste)
        if self._settled:
            lasting = [p for p, s in zip(steered.pulls, self._sliders, strict=True) if s.lasting]
            size = POOL + POOL_PER_TRACK * length
            self._pool = np.sort(tracks[best(sum(lasting, steered.logits), size)])
        is_allowed = np.zeros(len(self._anchor), bool)
        is_allowed[allowed] = True
        return self._pick(tracks, taste, steered, is_allowed.take(tracks))

    def _steer(self, tracks: Ints, taste: Floats) -> Steered:
        logits = np.maximum(taste, LEAST_LOG_PROBABILITY) / TEMPERATURE
        if not (self._themes or self._sliders):
            return Steered(logits, [], [])
        chances = self._themed(tracks, softmax(logits.astype(np.float64)))
        pulls = [s.pull(s.levels(self._previous, tracks), chances) for s in self._sliders]
        logits = np.log(chances) if self._themes else logits
        return Steered(logits, pulls, [pull @ chances for pull in pulls])

    def _shifted(self, head: Head, tracks: Ints, taste: Floats, steered: Steered) -> Steered:
        """The head needs a pool to look ahead in, so an opening step is the closed form's alone."""
        assert self._previous is not None
        of_kind = {type(slider): slider.ratio for slider in self._sliders}
        ratios = np.array([of_kind.get(kind, 0.0) for kind in (Smooth, Popular, Recent)])
        pulls = list(zip(steered.pulls, self._sliders, strict=True))
        lasting = sum((pull for pull, s in pulls if s.lasting), steered.logits)
        passing = sum((pull for pull, s in pulls if not s.lasting), np.zeros(len(tracks)))
        anchor = self._anchor.take(tracks)
        choice = Choice(ratios, self._previous, tracks, taste, anchor, lasting, passing)
        return steered._replace(logits=steered.logits + head.shifts(choice, self._method.scales))

    def _pick(self, tracks: Ints, taste: Floats, steered: Steered, allowed: Bools | bool) -> Step:
        """Draw by Gumbel noise, which does not depend on the sliders: so they are monotone."""
        logits = np.where(allowed, sum(steered.pulls, steered.logits), -np.inf)
        noise = self._rng.random(len(tracks), np.float32)
        near = (logits > logits.max() - NOISE_RANGE).nonzero()[0]
        place = near[np.argmax(logits[near] - np.log(-np.log(noise[near].clip(2**-25))))]
        pulls = zip(steered.pulls, steered.usual_pulls, strict=True)
        lifts = [pull[place] - usual for pull, usual in pulls]
        track = int(tracks[place])
        return Step(track, float(taste[place]), self._reason(track, lifts))

    def _themed(self, tracks: Ints, chances: Floats) -> Floats:
        """Give the seed artists and genres their share, equally, and the rest to all tracks."""
        if not self._themes:
            return chances
        theme_of = self._theme_of.take(tracks) + 1
        masses = np.bincount(theme_of, chances, len(self._themes) + 1)[1:]
        shares = np.array([_share(theme) for theme in self._themes]) / len(self._themes)
        gains = np.append(0, shares / np.maximum(masses, 1e-300)) + 1 - shares.sum()
        chances = chances * gains.take(theme_of)
        return chances / chances.sum()

    def _reason(self, track: int, lifts: list[float]) -> str:
        decisive = [s for s, lift in zip(self._sliders, lifts, strict=True) if lift > DECISIVE_LIFT]
        steered = [slider.reason(self._previous, track) for slider in decisive]
        theme = self._theme_of[track] if self._themes else -1
        own = self._themes[theme].reason if theme >= 0 else self._method.reason(self._state, track)
        # Reasons that open with the same word say the same thing.
        distinct: dict[str, str] = {}
        for reason in filter(None, [*steered, own]):
            distinct.setdefault(reason.split()[0], reason)
        return "; ".join([*distinct.values()][:2]) or "among the best fits for the mix"


def _share(theme: Theme) -> float:
    return ARTIST_SHARE if theme.is_artist else GENRE_SHARE
