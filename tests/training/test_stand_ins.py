from statistics import harmonic_mean

import numpy as np
import pytest

from tunehelm.mixing.method import Context
from tunehelm.training import stand_ins


def test_a_sample_of_the_catalogue_gives_the_target_its_true_probability(scene_engine, monkeypatch):
    method = scene_engine.method
    everything, target = np.arange(len(method.data.catalog)), 7
    moment = method.start(Context(np.array([1, 2, 3])))
    exact = moment.first_stage(everything, moment.spread(everything))[target]
    monkeypatch.setattr(stand_ins, "SAMPLE", 200)
    monkeypatch.setattr(stand_ins, "MOST_VOTED", 50)
    estimates = []
    for seed in range(100):
        sample = stand_ins.StandIns.of(method.data, 10**9, np.random.default_rng(seed))
        tracks, stand_for, place = sample.for_case(moment, target)
        assert len(set(tracks)) == len(tracks) < len(everything) / 2
        assert (tracks[place], stand_for[place]) == (target, 1)
        estimates.append(
            moment.first_stage(tracks, moment.spread(tracks, stand_for), stand_for)[place]
        )
    # The sample estimates the divisor, so it is the harmonic mean that has no bias.
    assert harmonic_mean(map(float, estimates)) == pytest.approx(exact, rel=0.05)
