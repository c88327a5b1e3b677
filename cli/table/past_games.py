"""Finds a game that was played: a saved one, one of a stored run, or an exported row."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from podarki.analysis.experiment import Experiment, Json
from podarki.analysis.exploration import single_games
from podarki.analysis.store import Store
from podarki.cli.files import is_saved_game, read_input
from podarki.cli.searching import whole_search
from podarki.cli.table.saves import GameFile, SavedGame, latest_path, parse
from podarki.cli.table.sitting import S, Sitting
from podarki.solvers.plugins import load_if_trusted
from podarki.solvers.records import InvalidError

LARGEST_EXPORT = 128_000_000


class PastRow(NamedTuple):
    row: Json
    """As it is exported, and with its moves."""
    played_again: bool


def past_game(
    kinds: Sequence[type[S]], source: str | None, index: int | None, store: Path | None, trust: bool
) -> S | PastRow:
    """What a review's argument stands for: a saved game, an export, or a run's name."""
    if session := saved_session(kinds, source):
        return session
    text = read_input(source or "", LARGEST_EXPORT)
    if text.lstrip().startswith(("{", "[")):
        return exported_row(text, index, trust)
    if text == source:
        return stored_row(text, index, store, trust, game=kinds[0].name.split()[0])
    return _session(kinds, parse(text, Path(str(source))))


def saved_session(kinds: Sequence[type[S]], source: str | None) -> S | None:
    """The saved game that `source` names, if it does; without one, the latest of these tables."""
    if source is not None and not is_saved_game(Path(source)):
        return None
    path = latest_path(*(kind.name for kind in kinds)) if source is None else Path(source)
    return _session(kinds, GameFile(path).read())


def _session(kinds: Sequence[type[S]], game: SavedGame) -> S:
    kind = next((kind for kind in kinds if kind.name == game.table), kinds[0])
    return Sitting(kind, game).session


def stored_row(
    name: str, index: int | None, store: Path | None, trust: bool, game: str | None = None
) -> PastRow:
    with Store(store, create=False) as opened:
        run = opened.run(name)
        if game not in (None, run.entry.game):
            raise InvalidError("run-of-other-game", name=name)
        (row,) = opened.rows_at(run, [index or 0])
    cell = run.experiment.locate(row["index"])[0]
    return _with_moves(row, cell, trust, revised=run.revision != cell.revision)


def exported_row(text: str, index: int | None, trust: bool) -> PastRow:
    return _with_moves(single_games.row_at(text, index), None, trust)


def _with_moves(row: Json, cell: Experiment | None, trust: bool, revised: bool = False) -> PastRow:
    if single_games.has_moves(row):
        return PastRow(row, played_again=False)
    experiment = cell or single_games.experiment_of(row)
    with whole_search() as budget:
        load_if_trusted(experiment.settings(), trust, budget)
        played = budget.run(lambda: single_games.played_again(experiment, row, budget, revised))
    return PastRow(played, played_again=True)
