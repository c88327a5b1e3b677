"""Whole blind games, by our players or one's own, and their odds."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from podarki.solvers.budget import Budget, thread_count
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.games import PlayerName
from podarki.solvers.interface import Driver, NamedPlayer, Player
from podarki.solvers.khrest.blind.hints import HintSearch, face_up
from podarki.solvers.khrest.blind.players import (
    GAME_NODES,
    PLAYERS,
    Game,
    GameVerdict,
    our_verdict,
    play_out,
    shuffled,
)
from podarki.solvers.khrest.blind.state import new_game, step_of
from podarki.solvers.khrest.notation import Seen
from podarki.solvers.khrest.rules import CENTRE, Move, Position
from podarki.solvers.khrest.split import split_halves
from podarki.solvers.parallel import map_in_order
from podarki.solvers.plugins import entrant, on_all_cores
from podarki.solvers.records import InvalidError, Record, json_fields, record

Worker = TypeVar("Worker")

DEFAULT_SECONDS = 60
USUAL_GAMES = 1000
MOST_GAMES = 1_000_000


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
        win = self.win.value if self.games or self.proof else None
        counts = json_fields(self, "player", "games", "won", "lost", "unknown")
        grounds = json_fields(self, "proof", "complete", "reason")
        return {"win": win, "interval": list(self.win.interval), **counts, **grounds}


def _exact(seen: Seen, player: PlayerName, budget: Budget) -> Odds | None:
    position, follows_hints = seen.position(), player.kind == "safe"
    safe = split_halves(position) is not None
    if not safe and (seen.piles[CENTRE] or len(seen.unseen) < 2):
        hint = HintSearch(budget.child(nodes=GAME_NODES)).hint(position)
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


def _own_verdict(
    seen: Seen, player: NamedPlayer, seed: int, index: int, budget: Budget
) -> GameVerdict | None:
    start = shuffled(seen, np.random.default_rng([seed, index]))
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
    return limits.run(lambda: play_out(start, who, HintSearch(limits), rng))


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
    if exact := limits.run(lambda: _exact(seen, who, limits)):
        return exact
    searches = [HintSearch(limits.child(nodes=GAME_NODES)) for _ in range(threads)]
    return _sampled_odds(seated, partial(our_verdict, seen, who, seed), searches, games, limits)
