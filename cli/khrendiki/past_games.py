"""Finds a game that was played: a saved one, a stored one, or an exported row."""

from pathlib import Path
from typing import NamedTuple

from podarki.analysis.designs.cells import cell_record
from podarki.analysis.experiment import Json
from podarki.analysis.exploration.single_games import has_moves
from podarki.analysis.khrendiki.rows import deals_of, find_row, players_of
from podarki.cli.files import read_input
from podarki.cli.khrendiki.agreement import Agreement
from podarki.cli.khrendiki.interactive.play_session import PlaySession
from podarki.cli.khrendiki.interactive.seats import labels
from podarki.cli.runs.commands import existing_store
from podarki.cli.runs.explore import with_moves
from podarki.cli.table.saves import GameFile
from podarki.cli.table.sitting import Sitting
from podarki.cli.table.talk import HUMAN
from podarki.solvers.khrendiki import Deal, Match
from podarki.solvers.records import InvalidError

_MOST_BYTES = 50_000_000


class PastGame(NamedTuple):
    deals: list[Deal]
    names: list[str]
    match: Match | None
    """As it stood before the first deal, if they were played for one."""


def find_game(
    source: str, index: int | None, agreement: Agreement, store: Path | None, trusted: bool
) -> PastGame:
    text = read_input(source, _MOST_BYTES)
    if text.lstrip().startswith(("{", "[")):
        row = find_row(text, index)
    elif text == source:
        row = _stored_row(source, index or 0, store, trusted)
    else:
        session = Sitting.resumed(PlaySession, Path(source), text, GameFile()).session
        opening = None if session.one_deal else session.board.opening
        return PastGame(session.deals, session.names, opening)
    deals = deals_of(row, agreement.rules)
    setup = deals[0].setup
    match = Match.at(setup, first=deals[0].first) if "deals" in row else None
    names = labels(players_of(row) or [HUMAN] * setup.seats)
    setup.check_count("players", len(names))
    return PastGame(deals, names, match)


def _stored_row(name: str, index: int, store: Path | None, trusted: bool) -> Json:
    with existing_store(store) as opened:
        run = opened.run(name)
        if run.entry.game != "khrendiki":
            raise InvalidError("khrendiki-run-of-other-game", name=name)
        (row,) = opened.rows_at(run, [index])
    if not has_moves(row):
        row = with_moves(run.experiment.locate(index)[0], row, trusted)
    return cell_record(row)
