"""Many games between computer players, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.budget import Budget
from podarki.solvers.chess.game import Game
from podarki.solvers.chess.interface.own_games import OwnGames
from podarki.solvers.chess.network.forward import Network
from podarki.solvers.chess.play.simulation import LoggedRoll, MatchState, Outcome, play_games
from podarki.solvers.chess.players import PLAYER_TABLE_MB, ROSTER, Player
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Action, Banks, Roll, check_banks
from podarki.solvers.chess.search.searcher import Searcher, fitted_networks, new_table
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.own_players.player import OwnPlayer, own_player
from podarki.solvers.records import InvalidError


@dataclass(frozen=True)
class Pairing:
    """Two players and where they start. The first has White; in odd games too, unless `swaps`.

    A player of one's own may be given as a callable. It is kept as its name.
    """

    start: Position
    players: tuple[str, str]
    swaps: bool = True
    player_banks: Banks | None = None
    """Banks that follow the players, in place of the position's, which stay with the colours."""
    duplicate: bool = False
    """Each odd game has the dice of the game before it."""
    other_starts: tuple[Position, ...] = ()
    """They take turns with `start`: each for two games if the colours swap, or else for one."""

    def __post_init__(self) -> None:
        names = (own_player(one, ROSTER) or Player.named(one).name for one in self.players)
        object.__setattr__(self, "players", tuple(names))
        if self.player_banks is not None:
            check_banks(self.player_banks)
            object.__setattr__(self, "player_banks", tuple(self.player_banks))
        object.__setattr__(self, "other_starts", tuple(self.other_starts))
        kind = self.start.variant, self.start.rules
        if any((other.variant, other.rules) != kind for other in self.other_starts):
            raise InvalidError("chess-mixed-positions")

    def white_and_black(self, index: int) -> tuple[str, str]:
        return self.players[::-1] if self.swaps and index % 2 else self.players

    def start_of(self, index: int) -> Position:
        turn = (index // 2 if self.swaps else index) % (1 + len(self.other_starts))
        start = self.other_starts[turn - 1] if turn else self.start
        if self.player_banks is None:
            return start
        swapped = self.swaps and index % 2
        return replace(start, banks=self.player_banks[::-1] if swapped else self.player_banks)


class Match:
    """Plays a pairing's numbered games on one thread. Each depends on the seed and its index alone.

    With `luck_depth`, every roll's luck is measured by a search that deep: the value of the roll
    that came, less the mean of all 36. Its expectation is 0, however poor the evaluation.
    Depth 0 is the network's guess.
    """

    def __init__(
        self,
        pairing: Pairing,
        seed: int = 1,
        *,
        luck_depth: int | None = None,
        budget: Budget | None = None,
        networks: Structs[Network] | None = None,
    ) -> None:
        self.pairing, self._seed = pairing, signed(seed)
        self.struct = match = MatchState.new()
        match.luck_depth = -1 if luck_depth is None else luck_depth
        match.duplicate = pairing.duplicate
        for parity in range(2):
            self._set_start(parity)
            names = pairing.white_and_black(parity)
            match.players[parity] = [Player.of(name).code for name in names]
        self._budget = budget = budget or Budget()
        self.searcher, self._own = Searcher(budget, budget.nodes), None
        if any(isinstance(name, OwnPlayer) for name in pairing.players):
            self._own = OwnGames(pairing, self._seed, self.searcher, budget.flag)
        self.thinker = self.searcher  # the released name
        depth = max(luck_depth or 0, int(match.players.max()))
        if depth or luck_depth is not None:
            networks = fitted_networks(pairing.start.variant) if networks is None else networks
            self.searcher.prepare(networks, new_table(depth, PLAYER_TABLE_MB))

    def play(self, indices: range, keep_log: bool = False) -> Structs[Outcome]:
        """Fewer outcomes come back if the budget is spent."""
        if self._budget.spent():
            return Outcome.zeros(0)
        if self._budget.seconds is None:
            return self._play(indices, keep_log)
        return self._budget.watch([lambda: self._play(indices, keep_log)])[0]

    def _play(self, indices: range, keep_log: bool) -> Structs[Outcome]:
        if self._own is not None:
            return self._own.play(indices, keep_log)
        outcomes, self.struct.keeps_log = Outcome.zeros(len(indices)), keep_log
        run = partial(play_games, self.struct, self.searcher.struct, self._seed)
        if not self.pairing.other_starts:
            return outcomes[: run(indices.start, outcomes)]
        for done, index in enumerate(indices):
            self._set_start(index)
            if not run(index, outcomes[done : done + 1]):
                return outcomes[:done]
        return outcomes

    def _set_start(self, index: int) -> None:
        start = self.pairing.start_of(index)
        self.struct.starts[index % 2], self.struct.first_ending = start.as_struct(), start.ending

    def play_logged(self, index: int) -> tuple[Structs[Outcome], Structs[LoggedRoll]]:
        """One game's outcome, and its log, which the next game overwrites."""
        outcomes = self.play(range(index, index + 1), keep_log=True)
        if self._own is not None:
            return outcomes, self._own.last_log()
        return outcomes, self.struct.log[: outcomes["rolls"].sum()]

    def game(self, index: int) -> Game:
        log = self.play_logged(index)[1]
        white, black = self.pairing.white_and_black(index)
        rolls = unpack_rolls(pack_rolls(log).tolist())
        return Game(self.pairing.start_of(index), tuple(rolls), white, black)


def pack_rolls(log: Structs[LoggedRoll]) -> NDArray[np.int32]:
    """A word for each roll, followed by its bids, negated."""
    first, second = log["dice"].T
    words = log["move"] | log["buys"] << 24 | first << 25 | second << 28
    columns = np.column_stack([words, -log["bids"]])
    return np.asarray(columns[np.arange(columns.shape[1]) <= log["bid_count"][:, None]], np.int32)


def unpack_rolls(words: Sequence[int]) -> list[Roll]:
    rolls: list[Roll] = []
    for word in words:
        if word < 0:
            rolls[-1] = rolls[-1]._replace(bids=(*rolls[-1].bids, -word))
        else:
            action = Action.from_code(word & 0xFFFFFF, bool(word >> 24 & 1))
            rolls.append(Roll((word >> 25 & 7, word >> 28), action))
    return rolls
