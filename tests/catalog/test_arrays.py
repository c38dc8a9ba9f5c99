import numpy as np
import pytest

from tunehelm.catalog.arrays import distinct, numbered, order_by


@pytest.mark.parametrize("size", [0, 1, 64, 1000])
@pytest.mark.parametrize("reach", [1, 5, 2**40, 2**62, 2**63 - 1])
def test_the_quick_sorts_agree_with_numpy(size, reach):
    rng = np.random.default_rng(0)
    values = rng.choice(rng.integers(-reach, reach, 20), size)
    flags, small = rng.random(size) < 0.5, rng.integers(-3, 3, size).astype(np.int8)
    assert order_by(flags, values, small).tolist() == np.lexsort((small, values, flags)).tolist()
    uniques, places = np.unique(values, return_inverse=True)
    assert distinct(values).tolist() == uniques.tolist()
    assert [it.tolist() for it in numbered(values)] == [uniques.tolist(), places.tolist()]
