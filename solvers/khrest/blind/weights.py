"""The trained weights of blind play. `khrest train --blind` makes them again."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")


@cache
def trained(name: str) -> NDArray[Any]:
    """`ending` is for the beam; `strict` and `wild` are the network's."""
    with np.load(WEIGHTS_FILE) as archive:
        weights: NDArray[Any] = archive[name]
    return weights
