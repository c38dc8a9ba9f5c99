from itertools import permutations, product

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from tunehelm.training.reinforce import advantages, reinforce_loss, returns

# Every playlist of two from three tracks. Row 3 of a table is for the first pick.
PLAYLISTS = np.array(list(permutations(range(3), 2)))
LOGITS, PRIZES = np.random.default_rng(0).normal(size=(2, 4, 3))
REWARDS = np.stack([PRIZES[3, PLAYLISTS[:, 0]], PRIZES[PLAYLISTS[:, 0], PLAYLISTS[:, 1]]])


def log_probabilities(xp, logits):
    """As (steps, playlists). The second pick depends on the first, and cannot repeat it."""
    first, second = PLAYLISTS.T
    odds = xp.exp(logits) * (1 - np.eye(4, 3))
    chances = odds / odds.sum(1, keepdims=True)
    return xp.log(xp.stack([chances[3, first], chances[first, second]]))


def exact_gradient(prizes):
    """Of the expected prize, by central differences over all six playlists."""

    def expected(logits):
        return np.exp(log_probabilities(np, logits).sum(0)) @ prizes

    nudges = 1e-5 * np.eye(LOGITS.size).reshape(-1, *LOGITS.shape)
    slopes = [(expected(LOGITS + nudge) - expected(LOGITS - nudge)) / 2e-5 for nudge in nudges]
    return np.reshape(slopes, LOGITS.shape)


def mean_estimate(samples, discount):
    """The estimator's gradient, averaged over every draw that it could be given."""
    draws = np.array(list(product(range(len(PLAYLISTS)), repeat=samples)))
    chances = np.exp(log_probabilities(np, LOGITS).sum(0))[draws].prod(1)

    def loss(logits):
        taken = log_probabilities(jnp, logits)[:, draws]
        return reinforce_loss(taken, REWARDS[:, draws], discount).sum(0) @ chances

    return -jax.jit(jax.grad(loss))(LOGITS)


@pytest.mark.parametrize("samples", [2, 3])
def test_the_estimate_is_the_exact_gradient_of_the_expected_reward(samples):
    exact = exact_gradient(REWARDS.sum(0))
    assert np.abs(exact).max() > 0.1
    np.testing.assert_allclose(mean_estimate(samples, 1.0), exact, atol=1e-5)


def test_each_step_follows_the_exact_gradient_of_its_own_discounted_return():
    estimate = mean_estimate(2, 0.5)
    first, second = exact_gradient(REWARDS[0] + 0.5 * REWARDS[1]), exact_gradient(REWARDS[1])
    np.testing.assert_allclose(estimate[3], first[3], atol=1e-5)
    np.testing.assert_allclose(estimate[:3], second[:3], atol=1e-5)


def test_a_return_stops_at_the_end_of_its_episode():
    rewards, ends = np.array([1.0, 2, 4, 8, 16]), np.array([False, False, True, False, False])
    np.testing.assert_allclose(returns(rewards, 0.5, ends), [3, 4, 4, 16, 16])


def test_the_baseline_is_the_mean_of_the_other_samples():
    np.testing.assert_allclose(advantages(np.array([1.0, 2, 6])), [-3, -1.5, 4.5])
