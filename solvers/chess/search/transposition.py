"""The transposition table: bounds on positions' values, shared by all threads without a lock.

An entry is three words: a check, the lower bound and the upper. The check is the key mixed with
both bounds, so an entry that two threads wrote at once matches nothing. The key includes the
depth, so a value never depends on what was searched before.
"""

import numpy as np

from podarki.solvers.chess.search.state import SearchState
from podarki.solvers.kernels.bits import scramble
from podarki.solvers.kernels.jit import inline, peek, poke

ENTRY_BYTES = 24


@inline
def _entry(state: SearchState, key: int) -> int:
    return int(state.table + ENTRY_BYTES * (key & state.table_mask))


@inline
def probe(state: SearchState, key: int) -> tuple[float, float]:
    """What is known of a value: its lower and upper bound."""
    entry = _entry(state, key)
    lower, upper = peek(entry + 8), peek(entry + 16)
    if peek(entry) != key ^ lower ^ scramble(upper):
        return 0.0, 1.0
    return np.int64(lower).view(np.float64), np.int64(upper).view(np.float64)


@inline
def store(state: SearchState, key: int, lower: float, upper: float) -> None:
    entry = _entry(state, key)
    low, high = int(np.float64(lower).view(np.int64)), int(np.float64(upper).view(np.int64))
    poke(entry, key ^ low ^ scramble(high))
    poke(entry + 8, low)
    poke(entry + 16, high)
