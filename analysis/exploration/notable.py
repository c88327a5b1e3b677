"""The games of a run that are highest or lowest by some measure."""

import numpy as np

from podarki.analysis.experiment import Json
from podarki.analysis.store import Run, Store
from podarki.solvers.records import InvalidError


def top(
    store: Store, run: Run, by: str, count: int = 10, *, lowest: bool = False
) -> list[tuple[int, Json]]:
    """Each game's value and its exported row. Of equal games, the earlier comes first."""
    values, indices = np.zeros(0), np.zeros(0, np.int64)
    for chunk, rows in store.chunks(run):
        measures = run.experiment.measures(chunk, rows)
        if by not in measures:
            raise InvalidError("top-key", key=by[:60], keys=list(measures))
        known = np.flatnonzero(~np.isnan(measures[by]))
        values = np.concatenate([values, measures[by][known]])
        indices = np.concatenate([indices, chunk.start + known])
        best = np.lexsort((indices, values if lowest else -values))[:count]
        values, indices = values[best], indices[best]
    found = store.rows_at(run, indices.tolist())
    return [(int(value), row) for value, row in zip(values, found, strict=True)]
