"""The REINFORCE estimator (Sakurai 2022, eq. 18 and 19), with a leave-one-out baseline.

Arrays are (steps, ..., samples). The samples of one case are drawn independently, from the same
state and under the same reward weights. There must be at least two.
"""

import jax
import jax.numpy as jnp

from tunehelm.model.policy import Array


def returns(rewards: Array, discount: Array | float, ends: Array | bool = False) -> Array:
    """Each step's reward plus its discounted successors. `ends` marks an episode's last step."""
    carried = jnp.broadcast_to(discount * jnp.logical_not(ends), rewards.shape)

    def step(later: Array, entry: tuple[Array, Array]) -> tuple[Array, Array]:
        total = entry[0] + entry[1] * later
        return total, total

    return jax.lax.scan(step, jnp.zeros(rewards.shape[1:]), (rewards, carried), reverse=True)[1]


def advantages(values: Array) -> Array:
    """Each sample minus the mean of the others. Counting itself would shrink the gradient."""
    return values - (values.sum(-1, keepdims=True) - values) / (values.shape[-1] - 1)


def reinforce_loss(
    log_probabilities: Array, rewards: Array, discount: Array | float, ends: Array | bool = False
) -> Array:
    """A loss for each step of each case, whose gradient estimates minus that of its return.

    log_probabilities: of the action taken at each step. No gradient passes through `rewards`.
    """
    gains = jax.lax.stop_gradient(advantages(returns(rewards, discount, ends)))
    return -(gains * log_probabilities).mean(-1)
