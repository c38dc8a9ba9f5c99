"""A mix or a radio in the making: taste, seeds, sliders and rules, a track at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, best, log_softmax, softmax
from tunehelm.mixing.method import Context, Method, Outcome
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
# With less of the seeds' hold than this, a radio is led by its learner, and taste only breaks ties.
LOOSE_HOLD = 0.5


class Step(NamedTuple):
    track: int
    score: float
    reason: str


class Steered(NamedTuple):
    logits: Floats  # each track's unsteered log-odds of being picked
    pulls: list[Floats]  # what each slider adds to that
    usual_pulls: list[Floats]  # what each adds to an unsteered pick, on average


class Guide(Protocol):
    """What leads a mix along a journey or a curve."""

    def allowed(self, pool: Ints) -> Ints:
        """In place of `Rules.allowed`: the allowed tracks on course, in the pool or not."""

    def anchored(self, tracks: Ints, anchor: Floats) -> Floats:
        """The anchor of `tracks` at this step, given the one that the seeds set."""


class Lean(NamedTuple):
    """What a radio has learned from its listener, for one step."""

    hold: float = 1.0  # how much the seeds still count, from 0 to 1
    trust: float = 1.0  # and how much taste after the latest tracks does
    lifts: Floats | float = 0.0  # added to each allowed track's log-probability
    reason: Callable[[int], str] | None = None  # in place of the method's


class Walk:
    def __init__(
        self,
        method: Method,
        context: Context,
        seeds: Seeds,
        rules: Rules,
        sliders: list[Slider],
        rng: np.random.Generator,
        guide: Guide | None = None,
    ) -> None:
        self._method, self._sliders, self._guide = method, sliders, guide
        self._head = method.steering_head() if sliders else None
        self.rules, self.rng = rules, rng
        self.state = method.start(context)
        self.previous = int(seeds.played[-1]) if len(seeds.played) else None
        self.has_history = len(context.history) > 0
        self.pool = rules.eligible
        self.settled = False
        self.anchor = np.zeros(len(method.data.catalog), np.float32)
        self._themes = seeds.themes
        self._theme_of = np.full(len(method.data.catalog) if seeds.themes else 0, -1, np.int16)
        for number, theme in enumerate(seeds.themes):
            self._theme_of[theme.tracks] = number

    def __iter__(self) -> Iterator[Step]:
        while len(allowed := (self._guide or self.rules).allowed(self.pool)):
            step = self.follow(allowed, Lean()) if self.settled else self._open(allowed)
            self.rules.record(step.track)
            self.previous = step.track
            self.hear(step.track)
            yield step

    @property
    def is_steered(self) -> bool:
        """Whether a slider, or a seed artist or genre, has a say in each pick."""
        return bool(self._themes or self._sliders)

    def hear(self, track: int, outcome: Outcome = "finish") -> None:
        self.state, self.has_history = self._method.advance(self.state, track, outcome), True

    def follow(self, allowed: Ints, lean: Lean) -> Step:
        """Choose one of the `allowed` tracks. Mixes and radios share this step."""
        anchor = self.anchor.take(allowed)
        if self._guide:
            anchor = self._guide.anchored(allowed, anchor)
        scores = self._method.rough_scores if lean.hold < LOOSE_HOLD else self._method.scores
        latest = scores(self.state, allowed)
        taste = log_softmax(lean.hold * anchor + lean.trust * (1 - ANCHOR) * latest + lean.lifts)
        steered = self._steer(allowed, taste, lean.hold)
        if self._head and self.previous is not None:
            steered = self._shifted(self._head, allowed, taste, steered)
        return self._pick(allowed, taste, steered, True, lean.reason)

    def survey(self) -> tuple[Floats, Steered]:
        """Look once at every eligible track: set the anchor, the sliders' goals and the pool.

        With no seeds, this is done again after the first track, which then serves as the seed.
        """
        tracks, length = self.rules.eligible, self.rules.tracks_wanted
        taste = self._method.scores(self.state, tracks)
        self.settled = self.has_history
        belonging = self._method.belonging(self.state, tracks) if self.settled else 0.0
        self.anchor = np.zeros_like(self.anchor)
        self.anchor[tracks] = ANCHOR * taste + belonging
        taste = log_softmax(taste + belonging)
        for slider in self._sliders:
            slider.aim(slider.levels(self.previous, tracks), np.exp(taste), length)
        steered = self._steer(tracks, taste)
        lasting = [p for p, s in zip(steered.pulls, self._sliders, strict=True) if s.lasting]
        size = POOL + POOL_PER_TRACK * length
        self.pool = np.sort(tracks[best(sum(lasting, steered.logits), size)])
        return taste, steered

    def _open(self, allowed: Ints) -> Step:
        tracks, (taste, steered) = self.rules.eligible, self.survey()
        if not self.settled:
            self.pool = tracks
        is_allowed = np.zeros(len(self.anchor), bool)
        is_allowed[allowed] = True
        return self._pick(tracks, taste, steered, is_allowed.take(tracks))

    def _steer(self, tracks: Ints, taste: Floats, hold: float = 1.0) -> Steered:
        logits = np.maximum(taste, LEAST_LOG_PROBABILITY) / TEMPERATURE
        if not self.is_steered:
            return Steered(logits, [], [])
        chances = self._themed(tracks, softmax(logits.astype(np.float64)), hold)
        pulls = [s.pull(s.levels(self.previous, tracks), chances) for s in self._sliders]
        logits = np.log(chances) if self._themes else logits
        return Steered(logits, pulls, [pull @ chances for pull in pulls])

    def _shifted(self, head: Head, tracks: Ints, taste: Floats, steered: Steered) -> Steered:
        """The head needs a pool to look ahead in, so an opening step is the closed form's alone."""
        assert self.previous is not None
        of_kind = {type(slider): slider.ratio for slider in self._sliders}
        ratios = np.array([of_kind.get(kind, 0.0) for kind in (Smooth, Popular, Recent)])
        pulls = list(zip(steered.pulls, self._sliders, strict=True))
        lasting = sum((pull for pull, s in pulls if s.lasting), steered.logits)
        passing = sum((pull for pull, s in pulls if not s.lasting), np.zeros(len(tracks)))
        anchor = self.anchor.take(tracks)
        choice = Choice(ratios, self.previous, tracks, taste, anchor, lasting, passing)
        return steered._replace(logits=steered.logits + head.shifts(choice, self._method.scales))

    def _pick(
        self,
        tracks: Ints,
        taste: Floats,
        steered: Steered,
        allowed: Bools | bool,
        why: Callable[[int], str] | None = None,
    ) -> Step:
        """Draw by Gumbel noise, which does not depend on the sliders: so they are monotone."""
        logits = np.where(allowed, sum(steered.pulls, steered.logits), -np.inf)
        noise = self.rng.random(len(tracks), np.float32)
        near = (logits > logits.max() - NOISE_RANGE).nonzero()[0]
        place = near[np.argmax(logits[near] - np.log(-np.log(noise[near].clip(2**-25))))]
        pulls = zip(steered.pulls, steered.usual_pulls, strict=True)
        lifts = [pull[place] - usual for pull, usual in pulls]
        track = int(tracks[place])
        return Step(track, float(taste[place]), self._reason(track, lifts, why))

    def _themed(self, tracks: Ints, chances: Floats, hold: float) -> Floats:
        """Give the seed artists and genres their share, equally, and the rest to all tracks."""
        if not self._themes:
            return chances
        theme_of = self._theme_of.take(tracks) + 1
        masses = np.bincount(theme_of, chances, len(self._themes) + 1)[1:]
        shares = hold * np.array([_share(theme) for theme in self._themes]) / len(self._themes)
        gains = np.append(0, shares / np.maximum(masses, 1e-300)) + 1 - shares.sum()
        chances = chances * gains.take(theme_of)
        return chances / chances.sum()

    def _reason(self, track: int, lifts: list[float], why: Callable[[int], str] | None) -> str:
        decisive = [s for s, lift in zip(self._sliders, lifts, strict=True) if lift > DECISIVE_LIFT]
        steered = [slider.reason(self.previous, track) for slider in decisive]
        theme = self._theme_of[track] if self._themes else -1
        why_not_themed = why or partial(self._method.reason, self.state)
        own = self._themes[theme].reason if theme >= 0 else why_not_themed(track)
        # Reasons that open with the same word say the same thing.
        distinct: dict[str, str] = {}
        for reason in filter(None, [*steered, own]):
            distinct.setdefault(reason.split()[0], reason)
        return "; ".join([*distinct.values()][:2]) or "among the best fits for the mix"


def _share(theme: Theme) -> float:
    return ARTIST_SHARE if theme.is_artist else GENRE_SHARE
