"""What a radio learns from its listener while it plays.

The evidence of how welcome each track would be fades on a clock that runs faster during a run of
skips, so a skip means "not now", and a listener may change their mind.
Wang's model of songs and transitions, with its look-ahead, settles close calls.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.tracks import Catalog
from tunehelm.mixing.listener import FEEDBACK, Listener
from tunehelm.mixing.planner import best_paths
from tunehelm.mixing.plays import Play
from tunehelm.mixing.walk import LOOSE_HOLD, Lean
from tunehelm.mixing.welcome import BY_STYLE, Impression, Welcome
from tunehelm.model.atlas import Atlas

REMEMBERED, REMEMBERED_SEEDS = 32, 10
SEED_WEIGHT = 0.25  # of each, where a finish counts 1
# Evidence fades by e in one unit of the clock. Each track adds the first to it, and each further
# skip of a run that breaks a good spell adds the second.
TICK, RUN_TICK = 0.008, 0.22
SPELL = 6
# The seeds' hold follows the share of the tracks near them that were welcome of late: from none at
# the loose share to all at the firm one.
HOLD_FADING, SEED_HOLD = 3.0, 0.5
RUN_HOLD = 0.1  # what each skip of a run, after the first, leaves of it
LOOSE_SHARE, FIRM_SHARE = 0.35, 0.85
# What the step from unwelcome to welcome adds to a log-probability: with no hold, and with all.
GAIN, HELD_GAIN = 55.0, 22.0
# The same for traits. They gain the bonus too while all goes well, once so many were welcome.
TRAITS_GAIN, HELD_TRAITS_GAIN, SURE_BONUS, SURE_AFTER = 47.0, 20.0, 1.5, 6
# After a run of skips, doubt and fame count for a track: it may open a way to anywhere.
DARING, CAUTION, FAME_DARING = 0.43, 0.08, 0.1
ALIKE = 0.5  # a covariance that is worth naming
SAME_ARTIST = 0.045
NEIGHBOURS, NEIGHBOURED = 100, 3
# The deviation of Wang's rewards over the candidates, as a log-probability.
PLANNED_GAIN = 0.2
HORIZON = 4


@dataclass(frozen=True)
class Learner:
    atlas: Atlas
    catalog: Catalog
    listener: Listener
    evidence: tuple[Impression, ...]
    clock: float = 0.0
    run: float = 0.0  # of unwelcome tracks, up to the latest
    near_welcome: float = SEED_HOLD
    near_heard: float = SEED_HOLD
    is_stirred: bool = False  # whether anything but finishes has come

    @classmethod
    def of(cls, atlas: Atlas, catalog: Catalog, history: Ints) -> Self:
        seeds = history[-REMEMBERED_SEEDS:].tolist()
        evidence = tuple(Impression(seed, 1, SEED_WEIGHT, 0) for seed in seeds)
        return cls(atlas, catalog, Listener.of(atlas.bins[history[-REMEMBERED:]]), evidence)

    @property
    def hold(self) -> float:
        share = self.near_welcome / self.near_heard
        firmness = min(max((share - LOOSE_SHARE) / (FIRM_SHARE - LOOSE_SHARE), 0), 1)
        return firmness**2 * RUN_HOLD ** max(self.run - 1, 0)

    @property
    def is_loose(self) -> bool:
        return self.hold < LOOSE_HOLD

    @property
    def lost(self) -> float:
        """From 0, after a welcome track, towards 1 as a run of skips goes on."""
        return 1 - 0.5**self.run

    def after(self, play: Play, is_near: bool) -> Self:
        """is_near: whether the track is one of those nearest to the seeds."""
        if not play.weight:
            return self
        evidence = (*self.evidence, Impression(play.track, play.liking, play.weight, self.clock))
        run = 0 if play.is_welcome else self.run + (1 - play.liking) * play.weight
        in_spell = sum(earlier.liking for earlier in evidence[-SPELL:]) > 1
        tick = TICK + RUN_TICK * (self.run > 0 and run > 0 and in_spell)
        # While the seeds hold, whatever plays is their doing.
        bearing = play.weight * max(is_near, not self.is_loose if play.is_welcome else self.hold)
        kept = np.exp(-HOLD_FADING * tick) if bearing else 1
        song = self.atlas.bins[play.track]
        listener = self.listener.updated(song, FEEDBACK[play.outcome])
        return replace(
            self,
            listener=listener.after(song) if play.is_welcome else listener,
            evidence=evidence[-REMEMBERED:],
            clock=self.clock + tick,
            run=run,
            near_welcome=kept * self.near_welcome + bearing * play.liking,
            near_heard=kept * self.near_heard + bearing,
            is_stirred=self.is_stirred or play.outcome != "finish",
        )

    def leads(self, admitted: Bools) -> list[Ints]:
        """Tracks that are like the latest welcome ones."""
        latest = self._welcomed()[-NEIGHBOURED:]
        in_style = [self.atlas.neighbours(track, admitted, NEIGHBOURS) for track in latest]
        return [*in_style, self._welcome.best_by_traits(NEIGHBOURS)]

    def lean(self, tracks: Ints) -> Lean:
        if not self.is_stirred:
            return Lean()
        hold, loose = self.hold, 1 - self.hold
        mean, doubt = self._welcome.by_style(tracks)
        worth = mean + loose * (DARING * self.lost - CAUTION) * doubt
        worth += loose * (BY_STYLE.fame + FAME_DARING * self.lost) * self.atlas.fame.take(tracks)
        artists = self.atlas.kin[0]
        heard = artists[[seen.track for seen in self.evidence]]
        worth -= SAME_ARTIST * (heard[:, None] == artists.take(tracks)).sum(0, np.float32)
        lately = np.mean([seen.liking for seen in self.evidence[-SPELL:]])
        trust = hold + loose * float(lately) * (1 - self.lost)
        lifts = (loose * GAIN + hold * HELD_GAIN) * worth
        gain = (loose * TRAITS_GAIN + hold * HELD_TRAITS_GAIN) * (1 + SURE_BONUS * self._sureness)
        lifts += gain * self._welcome.by_traits(tracks)
        return Lean(hold, trust, lifts, self._reason if self.is_loose else None)

    @cached_property
    def _welcome(self) -> Welcome:
        return Welcome(self.atlas, self.evidence, self.clock)

    @property
    def _sureness(self) -> float:
        return min(sum(seen.liking for seen in self.evidence) / SURE_AFTER, 1) * (1 - self.lost)

    def _welcomed(self) -> list[int]:
        """The seeds weigh too little to be among them."""
        return [seen.track for seen in self.evidence if seen.liking == 1 and seen.weight >= 1]

    def _reason(self, track: int) -> str:
        """Why a track plays although it is not near the seeds."""
        welcome = np.array(self._welcomed(), int)
        closeness = self.atlas.covariance(np.array([track]), welcome)[0]
        if closeness.max(initial=0) < ALIKE:
            return "something different, after your skips"
        return f"like {self.catalog.called(welcome[closeness.argmax()])}"

    def planned(self, tracks: Ints) -> Floats:
        """What each track gains by its reward, and by that of the best way on from its type."""
        types, listener = self.atlas.types, self.listener
        own = listener.song_rewards(types.medoids)
        onward = best_paths(listener, types.medoids, HORIZON) - own
        values = listener.rewards(self.atlas.bins.take(tracks, axis=0))
        values += onward.take(types.of_track.take(tracks))
        return PLANNED_GAIN * (values - values.mean()) / (values.std() + 1e-3)
