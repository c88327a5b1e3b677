"""Single games of a run: the notable ones, and one with its moves, played again if need be."""

from dataclasses import replace

import numpy as np

from podarki.analysis.designs.cells import cell_record
from podarki.analysis.experiment import Experiment, Json, experiment_class, reading_row
from podarki.analysis.store import Run, Store
from podarki.analysis.upgrade import upgraded_row
from podarki.solvers.budget import Budget
from podarki.solvers.plugins import has_own_form, own_names, own_players_in
from podarki.solvers.records import InvalidError, PodarkiError
from podarki.solvers.typed_text import as_json

_MOVE_KEYS = ("moves", "actions", "rolls")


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


def row_at(text: str, index: int | None) -> Json:
    """The row with this index, or else the first: of one object, an array, or an object a line."""
    whole, has_rows = as_json(text), False
    if not isinstance(whole, list):
        whole = [whole] if whole else map(as_json, text.split("\n"))
    for row in (row for row in whole if isinstance(row, dict)):
        if index in (None, row.get("index")):
            return upgraded_row(row)
        has_rows = True
    if has_rows:
        raise InvalidError("export-no-such-row", index=index)
    raise InvalidError("export-row")


def has_moves(row: Json) -> bool:
    with reading_row():
        return any(key in row.get("deals", [row])[0] for key in _MOVE_KEYS)


def game_of(row: Json) -> str:
    with reading_row():
        return experiment_class(cell_record(row)["kind"]).kind.partition(".")[0]


def experiment_of(row: Json) -> Experiment:
    """One that plays the row's game, at the index that the game has in its cell."""
    own = cell_record(row)
    with reading_row():
        for number in (own["seed"], own["index"]):
            if type(number) is not int or not 0 <= number < 2**63:
                raise InvalidError("export-row")
        for name in own.get("players", [own.get("player", "")]):
            if has_own_form(name):
                raise InvalidError("export-own-player", name=name[:80])
        return replace(experiment_class(own["kind"]).from_row(own), seed=own["seed"])


def played_again(cell: Experiment, row: Json, budget: Budget, revised: bool = False) -> Json:
    """The row with its moves. A game that now ends otherwise is refused.

    `revised` says that the row was made by another revision of its experiment.
    """
    own, experiment = cell_record(row), replace(cell, keep_moves=True)
    indices = range(own["index"], own["index"] + 1)
    rows = experiment.play(indices, budget)
    if budget.stopped:
        return row
    (fresh,) = experiment.records(indices, rows)
    if not _agree(own, fresh):
        if not revised and (players := unrepeatable(cell, own["index"], budget)):
            raise PodarkiError("player-unrepeatable", players=players, index=row.get("index"))
        raise PodarkiError("replay-other-answer", index=row.get("index"))
    return row | {key: fresh[key] for key in (*_MOVE_KEYS, "deals") if key in fresh}


def unrepeatable(cell: Experiment, index: int, budget: Budget) -> list[str]:
    """The players of one's own to blame for a game that came out differently.

    Of several, they are those who cannot repeat it against themselves; or else all of them.
    """
    settings, indices = cell.settings(), range(index, index + 1)
    names = own_names(settings)
    if len(names) < 2:
        return names

    def repeats(player: object) -> bool:
        alone = cell.from_settings(settings | {"players": [player] * len(settings["players"])})
        alone = replace(alone, seed=cell.seed, keep_moves=True)
        first, second = (
            list(alone.records(indices, alone.play(indices, budget))) for _ in range(2)
        )
        return first == second

    return own_names([one for one in own_players_in(settings) if not repeats(one)]) or names


def _agree(kept: object, fresh: object) -> bool:
    """In all that both of them hold."""
    if isinstance(kept, dict) and isinstance(fresh, dict):
        return all(_agree(kept[key], fresh[key]) for key in kept.keys() & fresh.keys())
    if isinstance(kept, list) and isinstance(fresh, list):
        return len(kept) == len(fresh) and all(map(_agree, kept, fresh))
    return kept == fresh
