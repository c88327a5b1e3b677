"""The blind players, whole games by them, and their odds. Each sees only the face-up cards."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.cards import rank_of
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.games import Numbered, PlayerName, Roster
from podarki.solvers.interface import Driver, NamedPlayer, Player
from podarki.solvers.khrest.blind.exits import Boards, explore
from podarki.solvers.khrest.blind.hints import HintSearch, blinded, face_up
from podarki.solvers.khrest.blind.state import new_game, step_of
from podarki.solvers.khrest.board import MOST_CARDS, board_of
from podarki.solvers.khrest.exact.bfs import most_positions
from podarki.solvers.khrest.notation import Seen
from podarki.solvers.khrest.rules import (
    CENTRE,
    Move,
    MutablePosition,
    Plan,
    Position,
    moves_of,
    play_step,
)
from podarki.solvers.khrest.split import split_halves
from podarki.solvers.parallel import map_in_order
from podarki.solvers.plugins import entrant, on_all_cores
from podarki.solvers.records import InvalidError, Record, record

Worker = TypeVar("Worker")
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

_GAME_NODES = 2_000_000  # for one search, so that no single game takes all the time

DEFAULT_SECONDS = 60
USUAL_GAMES = 1000
MOST_GAMES = 1_000_000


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


@dataclass(frozen=True)
class Odds:
    player: str
    win: Estimate
    """Undecided games count as lost in the value, and against both ends of the interval."""
    won: int = 0
    lost: int = 0
    unknown: int = 0
    proof: Record | None = None
    """`hints-win` or `stuck` (positions), if the chance is exact and no game was played."""
    complete: bool = True
    """Whether all the games asked for were played."""
    reason: Record | None = None
    """If not, what cut them short: `interrupted` or `time-limit` (seconds)."""

    @property
    def games(self) -> int:
        return self.won + self.lost + self.unknown

    def as_json(self) -> dict[str, Any]:
        return {
            "win": self.win.value if self.games or self.proof else None,
            "interval": list(self.win.interval),
            **{key: getattr(self, key) for key in ("player", "games", "won", "lost", "unknown")},
            "proof": self.proof and self.proof.as_json(),
            "complete": self.complete,
            "reason": self.reason and self.reason.as_json(),
        }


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
    while True:
        exits = explore(
            board, min(limit, most), budget.flag, most_moves=player.number or 0, nearest=nearest
        )
        if exits.exhausted:
            break
        if limit >= most or budget.stopped:
            return "unknown"
        limit *= _GROWTH
    numbers = exits.numbers
    if not len(numbers):
        return "lost"
    if not nearest:
        points = tidiness(exits.boards(numbers))
        numbers = numbers[points == points.max()]
        moves = exits.links["moves"][numbers]
        numbers = numbers[moves == moves.min()]
    return exits.plan_to(numbers[rng.integers(len(numbers))])


def _play_out(
    start: Position,
    player: PlayerName,
    hints: HintSearch,
    rng: np.random.Generator,
    *,
    until_safe: bool = False,
) -> Game:
    """Play on the plain rules. With `until_safe`, a game that the hints must win ends as won."""
    table, position, plan = MutablePosition(start), start, bytearray()
    while not position.won:
        turn: Plan | GameVerdict
        if position.stock and player.kind != "safe":
            turn = _short_turn(blinded(position), player, hints, rng)
        elif until_safe and hints.is_sure_win(position):
            turn = "won"
        elif (hint := hints.hint(position)).verdict == "go-on":
            turn = "won" if until_safe and hint.safe else hint.plan
        else:
            turn = "lost" if hint.verdict == "stuck" else "unknown"
        if isinstance(turn, str):
            return Game(start, turn, bytes(plan), position)
        for step in turn:
            play_step(table, step)
        plan += turn
        position = table.position()
    return Game(start, "won", bytes(plan), position)


def _exact(seen: Seen, player: PlayerName, budget: Budget) -> Odds | None:
    position, follows_hints = seen.position(), player.kind == "safe"
    safe = split_halves(position) is not None
    if not safe and (seen.piles[CENTRE] or len(seen.unseen) < 2):
        hint = HintSearch(budget.child(nodes=_GAME_NODES)).hint(position)
        if hint.verdict == "stuck":
            return Odds(str(player), Estimate(0.0, (0.0, 0.0)), proof=hint.proof)
        safe = hint.safe
    if safe and (follows_hints or not position.stock):
        return Odds(str(player), Estimate(1.0, (1.0, 1.0)), proof=record("hints-win"))
    return None


def _play_own(start: Position, player: NamedPlayer, seed: int, index: int, budget: Budget) -> Game:
    """At the limit of moves it has given up, as `casual` does. A spent budget is unknown."""
    state, plan = new_game(start), bytearray()

    def play(move: Move) -> None:
        nonlocal state
        plan.append(step_of(state, move))
        state = state.play(move)

    driver = Driver([player], seed, index, budget)
    driver.run(lambda: None if state.over else state.seat, lambda: state.view(), play)
    verdict: GameVerdict = "unknown" if not state.over else "won" if state.result()[0] else "lost"
    return Game(start, verdict, bytes(plan), state.position)


def _shuffled(seen: Seen, rng: np.random.Generator) -> Position:
    return Position.of(rng.permutation(seen.unseen).tolist(), seen.piles, seen.rules)


def _our_verdict(
    seen: Seen, player: PlayerName, seed: int, hints: HintSearch, index: int
) -> GameVerdict | None:
    rng = np.random.default_rng([seed, index])
    game = _play_out(_shuffled(seen, rng), player, hints, rng, until_safe=True)
    return None if hints.budget.stopped else game.verdict


def _own_verdict(
    seen: Seen, player: NamedPlayer, seed: int, index: int, budget: Budget
) -> GameVerdict | None:
    start = _shuffled(seen, np.random.default_rng([seed, index]))
    game = _play_own(start, player, seed, index, budget)
    return None if budget.stopped else game.verdict


def _sampled_odds(
    name: str,
    play: Callable[[Worker, int], GameVerdict | None],
    workers: Sequence[Worker],
    games: int,
    budget: Budget,
) -> Odds:
    def progress(done: int) -> Record:
        return record("playing-orders", done=done, games=games)

    played = Counter(map_in_order(play, range(games), workers, budget, progress))
    won, lost, unknown = played["won"], played["lost"], played["unknown"]
    win, complete = share(won, played.total(), unknown), played.total() == games
    return Odds(name, win, won, lost, unknown, None, complete, None if complete else budget.reason)


def play_blind(
    start: Position,
    player: str | Player = "safe",
    *,
    seed: int = 1,
    index: int = 0,
    budget: Budget | None = None,
) -> Game:
    """One game by `safe`, `casual:N`, `tidy:N` or a player of one's own.

    Its choices come from `seed` and `index`.
    """

    limits = budget or Budget(seconds=DEFAULT_SECONDS)
    limits.spent()
    if callable(seated := entrant(player, PLAYERS)):
        return _play_own(start, seated, seed, index, limits)
    who, rng = PLAYERS.parse(seated), np.random.default_rng([seed, index])
    return limits.watch([lambda: _play_out(start, who, HintSearch(limits), rng)])[0]


def odds(
    start: Position | Seen,
    player: str | Player = "safe",
    *,
    games: int = USUAL_GAMES,
    seed: int = 1,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Odds:
    """The player's chance, from games on random orders of the stock, unless it can be proved.

    The default budget is a minute. Progress records are `playing-orders` (done, games).
    """

    if not 1 <= games <= MOST_GAMES:
        raise InvalidError("khrest-game-count", games=games, most=MOST_GAMES)
    limits = budget or Budget(seconds=DEFAULT_SECONDS)
    limits.spent()
    seen, threads = face_up(start), min(thread_count(jobs), games)
    if callable(seated := entrant(player, PLAYERS)):
        with on_all_cores(
            partial(_own_verdict, seen, seated, seed), [seated], threads, limits
        ) as play:
            return _sampled_odds(
                str(seated), lambda _, index: play(index), range(threads), games, limits
            )
    who = PLAYERS.parse(seated)
    if exact := limits.watch([lambda: _exact(seen, who, limits)])[0]:
        return exact
    searches = [HintSearch(limits.child(nodes=_GAME_NODES)) for _ in range(threads)]
    return _sampled_odds(seated, partial(_our_verdict, seen, who, seed), searches, games, limits)
