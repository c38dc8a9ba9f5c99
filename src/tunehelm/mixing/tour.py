"""The cheapest order in which to visit every item once, where a to b may cost more than b to a.

Short lists are solved exactly. Longer ones get a local search, on a ring that one spare item
closes: it costs nothing to reach or to leave, so it marks where the list ends.
"""

from collections.abc import Iterable

import numpy as np

from tunehelm.catalog.arrays import Ints

MOST_EXACT = 14
NEIGHBOURS = 8
# A kick jolts the ring out of a local optimum. Beyond this many items, one gains too little.
KICKS, MOST_KICKED = 200, 500
KICK_SPAN = 30


def cheapest_order(costs: Ints, *, keep_first: bool = False, most_exact: int = MOST_EXACT) -> Ints:
    """costs: (items, items), from a row to a column, of at most 16 bits and not negative."""
    if len(costs) < 2:
        return np.arange(len(costs))
    spare, never = len(costs), np.iinfo(np.int16).max
    costs = np.pad(costs, (0, 1))
    if keep_first:
        costs[spare, 1:spare] = never
    np.fill_diagonal(costs, never)
    order = _exact(costs) if spare <= most_exact else _searched(costs)
    return np.roll(order, -int(order.argmax()))[1:]


def _exact(costs: Ints) -> Ints:
    """Held and Karp's dynamic programme over the subsets of the items."""
    items = len(costs) - 1
    subsets, bits = np.arange(1 << items), 1 << np.arange(items)
    least = np.full((len(subsets), items), 2**40)  # to cover a subset and end on an item
    least[bits, np.arange(items)] = costs[items, :items]
    sizes = (subsets[:, None] & bits > 0).sum(1)
    for size in range(2, items + 1):
        layer = subsets[sizes == size]
        for last, bit in enumerate(bits):
            ending = layer[layer & bit > 0]
            least[ending, last] = (least[ending ^ bit] + costs[:items, last]).min(1)
    order, left = [items], subsets[-1]
    while left:
        order.append(int((least[left] + costs[:items, order[-1]]).argmin()))
        left ^= bits[order[-1]]
    return np.array(order[::-1])


def _searched(costs: Ints) -> Ints:
    starts = np.arange(len(costs)), _always_nearest(costs)
    ring = Ring(costs, min(starts, key=lambda order: costs[order, np.roll(order, -1)].sum()))
    ring.improve(range(len(costs)))
    rng = np.random.default_rng(0)
    for _ in range(KICKS if len(costs) <= MOST_KICKED else 0):
        before, cost = ring.order, ring.cost
        ring.improve(ring.kick(rng))
        if ring.cost > cost:
            ring.arrange(before)
    return ring.order


def _always_nearest(costs: Ints) -> Ints:
    order, taken = [len(costs) - 1], np.zeros(len(costs), np.int32)
    for _ in range(len(costs) - 1):
        taken[order[-1]] = 2**16
        order.append(int((costs[order[-1]] + taken).argmin()))
    return np.array(order)


class Ring:
    """An order that is improved by reversing a stretch (2-opt) or swapping two (or-3opt)."""

    def __init__(self, costs: Ints, order: Ints) -> None:
        self._costs = costs
        self._near = np.array([row.argpartition(NEIGHBOURS)[:NEIGHBOURS] for row in costs])
        self._near_costs = np.take_along_axis(costs, self._near, 1).astype(int)
        self._places, self._after, self._before, self._onward, self._back = np.zeros(
            (5, len(costs)), int
        )
        self._after -= 1
        self.arrange(order)

    @property
    def cost(self) -> int:
        return int(self._onward.sum())

    def arrange(self, order: Ints) -> None:
        self.order, following = order, np.concatenate([order[1:], order[:1]])
        self._places[order] = np.arange(len(order))
        changed = self._after[order] != following
        items, after = order[changed], following[changed]
        self._after[items], self._before[after] = after, items
        self._onward[items], self._back[items] = (
            self._costs[items, after],
            self._costs[after, items],
        )
        # What it would add to walk the ring backwards, up to each place.
        self._reversal = np.concatenate([[0], (self._back - self._onward)[order].cumsum()])

    def improve(self, items: Iterable[int]) -> None:
        """Look for a better way on from each item, and again from any whose links then change."""
        waiting = set(items)
        while waiting:
            item = waiting.pop()
            waiting.update(self._swap(item) or self._reverse(item))

    def kick(self, rng: np.random.Generator) -> list[int]:
        """Put three stretches in the opposite order, which no single move undoes."""
        order = np.roll(self.order, rng.integers(len(self.order)))
        cuts = 1 + np.sort(rng.choice(min(len(order) - 1, KICK_SPAN), 4, replace=False))
        head, first, second, third, tail = np.split(order, cuts)
        self.arrange(np.concatenate([head, third, second, first, tail]))
        return [*order[cuts - 1], *order[cuts]]

    def _swap(self, item: int) -> list[int]:
        """From `item, first..., second..., rest...` to `item, second..., first..., rest...`."""
        seconds = self._near[item]
        first_ends = self._before[seconds]
        rests = self._near[first_ends]
        second_ends = self._before[rests]
        opened = self._onward[item] - self._near_costs[item] + self._onward[first_ends]
        closed = self._near_costs[first_ends] + self._costs[second_ends, self._after[item]]
        cut, later_cut = self._steps(item, seconds)[:, None], self._steps(item, rests)
        gains = (opened[:, None] + self._onward[second_ends] - closed) * (
            (cut > 0) & (later_cut > cut)
        )
        row, column = divmod(int(gains.argmax()), NEIGHBOURS)
        if gains[row, column] <= 0:
            return []
        order, one, two = self._ending_on(item), cut[row, 0], later_cut[row, column]
        self.arrange(np.concatenate([order[one:two], order[:one], order[two:]]))
        return order[[-1, 0, one - 1, one, two - 1, two]].tolist()

    def _reverse(self, item: int) -> list[int]:
        """Reverse the stretch from the track after `item` to one of its neighbours."""
        first, lasts = self._after[item], self._near[item]
        start, ends = self._places[first], self._places[lasts]
        within = self._reversal[ends] - self._reversal[start] + (ends < start) * self._reversal[-1]
        added = self._near_costs[item] + self._costs[first, self._after[lasts]] + within
        gains = self._onward[item] + self._onward[lasts] - added
        if gains.max() <= 0:
            return []
        order, cut = self._ending_on(item), self._steps(item, lasts)[gains.argmax()] + 1
        self.arrange(np.concatenate([order[:cut][::-1], order[cut:]]))
        return order[[-1, 0, cut - 1, cut]].tolist()

    def _steps(self, item: int, others: Ints) -> Ints:
        """The places of `others` in `_ending_on(item)`."""
        return (self._places[others] - self._places[item] - 1) % len(self.order)

    def _ending_on(self, item: int) -> Ints:
        cut = self._places[item] + 1
        return np.concatenate([self.order[cut:], self.order[:cut]])
