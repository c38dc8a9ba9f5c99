"""Settings of the process that suit a query, which is thousands of operations on small arrays."""

from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

# Just under the 32 MiB at which mallopt(3) stops raising its threshold.
LARGE_BLOCK_BYTES = 31 * 2**20


def for_small_arrays() -> AbstractContextManager[object]:
    """Use one BLAS thread: waking a second costs more than it saves, most of all when busy."""
    return _prepared().limit(limits=1, user_api="blas")


@cache
def _prepared() -> ThreadpoolController:
    # glibc maps each block anew unless it has freed a larger one. Freeing this one, untouched,
    # spares every later array of the catalogue's size its page faults: a tenth of a mix's time.
    np.empty(LARGE_BLOCK_BYTES, np.uint8)
    return ThreadpoolController()
