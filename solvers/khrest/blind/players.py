"""Our blind players. Each sees only the face-up cards."""

from typing import Any, Literal, NamedTuple

import numpy as np

from podarki.solvers.cards import rank_of
from podarki.solvers.games import Numbered, PlayerName, Roster
from podarki.solvers.khrest.blind.exits import Boards
from podarki.solvers.khrest.blind.hints import HintSearch, blinded
from podarki.solvers.khrest.board import MOST_CARDS, board_of
from podarki.solvers.khrest.exact.bfs import ALL_EXITS, NEAREST_EXITS, bfs, most_positions
from podarki.solvers.khrest.notation import Seen
from podarki.solvers.khrest.rules import CENTRE, Move, Plan, Position, follow, moves_of
from podarki.solvers.records import InvalidError

GameVerdict = Literal["won", "lost", "unknown"]

USUAL_PATIENCE = 10
MOST_PATIENCE = 1000
_FIRST_SEARCH = 2000  # positions: enough for most turns of ten moves
_GROWTH = 8

PLAYERS = Roster(
    ["safe"],
    dict.fromkeys(("casual", "tidy"), Numbered(MOST_PATIENCE, USUAL_PATIENCE)),
    lambda name, _kind: InvalidError("khrest-player", name=name, most=MOST_PATIENCE),
)
"""`safe` follows the hints. `casual:N` and `tidy:N` look N moves ahead, and may give up."""

GAME_NODES = 2_000_000  # for one search, so that no single game takes all the time


class Game(NamedTuple):
    start: Position
    verdict: GameVerdict
    """`lost` is stuck, or given up; `unknown`, that a search reached its limit."""
    plan: Plan
    end: Position

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(moves_of(self.start, self.plan))

    def __repr__(self) -> str:
        return f"<Game {self.verdict} after {len(self.plan)} moves>"


def tidiness(boards: Boards) -> np.ndarray:
    """The essay's advice: a point for each card on one of its rank, and one for an empty side."""
    piles: Any = boards["pile"][:, :CENTRE]
    ranks: Any = rank_of(piles)
    heights = boards["height"][:, :CENTRE]
    pairs = (ranks[..., 1:] == ranks[..., :-1]) & (np.arange(1, MOST_CARDS) < heights[..., None])
    spare = (heights[:, : boards["sides"][0]] == 0).any(axis=1)
    return np.asarray(pairs.sum(axis=(1, 2)) + spare)


def _short_turn(
    position: Position, player: PlayerName, hints: HintSearch, rng: np.random.Generator
) -> Plan | GameVerdict:
    """The turn of `casual` or `tidy`, or why there is none."""
    board, budget, limit = board_of(position), hints.budget, _FIRST_SEARCH
    most, nearest = most_positions(position, budget), player.kind == "casual"
    scope = (NEAREST_EXITS if nearest else ALL_EXITS)._replace(most_moves=player.number or 0)
    while not (search := bfs(board, min(limit, most), budget.flag, scope)).exhausted:
        if limit >= most or budget.stopped:
            return "unknown"
        limit *= _GROWTH
    numbers = search.exits
    if not len(numbers):
        return "lost"
    if not nearest:
        points = tidiness(search.boards(numbers))
        numbers = numbers[points == points.max()]
        moves = search.links["moves"][numbers]
        numbers = numbers[moves == moves.min()]
    return search.plan_to(numbers[rng.integers(len(numbers))])


def play_out(
    start: Position,
    player: PlayerName,
    hints: HintSearch,
    rng: np.random.Generator,
    *,
    until_safe: bool = False,
) -> Game:
    """Play on the plain rules. With `until_safe`, a game that the hints must win ends as won."""
    position, plan = start, b""
    while not position.won:
        turn: Plan | GameVerdict
        if position.stock and player.kind != "safe":
            turn = _short_turn(blinded(position), player, hints, rng)
        elif until_safe and hints.sure(position):
            turn = "won"
        elif (hint := hints.hint(position)).verdict == "go-on":
            turn = "won" if until_safe and hint.safe else hint.plan
        else:
            turn = "lost" if hint.verdict == "stuck" else "unknown"
        if isinstance(turn, str):
            return Game(start, turn, plan, position)
        position, plan = follow(position, turn), plan + turn
    return Game(start, "won", plan, position)


def shuffled(seen: Seen, rng: np.random.Generator) -> Position:
    return Position.of(rng.permutation(seen.unseen).tolist(), seen.piles, seen.rules)


def our_verdict(
    seen: Seen, player: PlayerName, seed: int, hints: HintSearch, index: int
) -> GameVerdict | None:
    rng = np.random.default_rng([seed, index])
    game = play_out(shuffled(seen, rng), player, hints, rng, until_safe=True)
    return None if hints.budget.stopped else game.verdict
