"""Reviews, kept in the cache under all that they depend on, so that none is ever stale."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from podarki.analysis.installation import product_version
from podarki.cli.table.saves import games_folder
from podarki.solvers.budget import Budget
from podarki.solvers.kernels.cache import folder_for, read_entry, write_entry

T = TypeVar("T")


def kept(
    engine: Callable[..., object], subject: object, budget: Budget, find: Callable[[], T]
) -> T:
    """What `find` makes of a subject, whose `repr` must say all that was played and asked.

    `engine` is a function of a game's solvers, whose module imports all the code that judges it.
    Nothing is kept if the budget cut the work short.
    """
    source = Path(inspect.getfile(engine))
    if (folder := folder_for(source)) is None:
        return find()
    game = next(parent for parent in source.parents if parent.parent.name == "solvers")
    key = repr([str(games_folder()), product_version(), _weights(game), subject, budget.nodes])
    entry = folder / hashlib.sha256(key.encode()).hexdigest()[:32]
    if (stored := read_entry(entry)) is not None:
        return cast(T, pickle.loads(stored))
    found = find()
    if not budget.spent():
        write_entry(entry, pickle.dumps(found))
    return found


@cache
def _weights(game: Path) -> list[str]:
    """As they were when this process first asked, since it loads them once too."""
    files = sorted([*game.rglob("*.npz"), *game.rglob("*.json")])
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
