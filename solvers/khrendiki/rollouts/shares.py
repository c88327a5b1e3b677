"""Parts of a win as whole numbers, which add up to the same in any order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.kernels.structs import Ints

WHOLE = 840
"""Any number of winners, up to eight, divides it."""

_SHARES = np.array(
    [
        [(mask >> seat & 1) * WHOLE // max(1, mask.bit_count()) for seat in range(8)]
        for mask in range(256)
    ]
)


def shares_of(winners: NDArray[Any], seat: int | NDArray[Any]) -> Ints:
    """The seat's part in each game, from the masks of the seats that won."""
    return np.asarray(_SHARES[winners, seat], np.int64)
