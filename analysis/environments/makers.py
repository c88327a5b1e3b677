"""The single environments, by their games. `rules` are a game's `Rules`, or a mapping of names."""

from typing import TYPE_CHECKING

from podarki.analysis.environments import tables
from podarki.analysis.environments.tables import RulesGiven, Table
from podarki.analysis.installation import needs_extra

if TYPE_CHECKING:
    from podarki.analysis.environments.multi_agent import TurnsEnv
    from podarki.analysis.environments.single_agent import PatienceEnv


def khrest(
    *,
    deck: int | str = 36,
    rules: RulesGiven = None,
    max_moves: int | None = None,
    render_mode: str | None = None,
) -> "PatienceEnv":
    """Blind Khrest, for Gymnasium."""
    with needs_extra("rl"):
        from podarki.analysis.environments.single_agent import PatienceEnv
    return PatienceEnv(deck=deck, rules=rules, max_moves=max_moves, render_mode=render_mode)


def khrendiki(
    *, seats: int = 2, deck: int = 36, rules: RulesGiven = None, render_mode: str | None = None
) -> "TurnsEnv":
    """One deal of Khrendiki, as an AEC environment of PettingZoo."""
    return _by_turns(tables.khrendiki_table(seats, deck, rules), render_mode)


def chess(
    *,
    variant: str = "v1",
    fen: str | None = None,
    banks: tuple[int, int] = (0, 0),
    rules: RulesGiven = None,
    render_mode: str | None = None,
) -> "TurnsEnv":
    """Stochastic chess, as an AEC environment of PettingZoo. `player_0` is White."""
    return _by_turns(tables.chess_table(variant, fen, banks, rules), render_mode)


def _by_turns(table: Table, render_mode: str | None) -> "TurnsEnv":
    with needs_extra("rl"):
        from podarki.analysis.environments.multi_agent import TurnsEnv
    return TurnsEnv(table, render_mode)
