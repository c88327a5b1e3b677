"""A computer player at a live table. It decides just as it does in a batch."""

from podarki.solvers import interface
from podarki.solvers.budget import Budget
from podarki.solvers.chess.interface.own_games import decide_own
from podarki.solvers.chess.play import live
from podarki.solvers.chess.play.policies import Turn
from podarki.solvers.chess.players import PLAYER_TABLE_MB, ROSTER, Player
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Action, Dice, Roll
from podarki.solvers.chess.search.searcher import Searcher, fitted_networks, new_table
from podarki.solvers.kernels.bits import signed
from podarki.solvers.own_players.player import own_player


class Seat:
    """Its answers mean nothing once the budget has been stopped."""

    def __init__(
        self, player: str | interface.Player, position: Position, budget: Budget | None = None
    ) -> None:
        self._own, self._position = own_player(player, ROSTER), position
        self._player, self._budget = Player.of(self._own or str(player)), budget or Budget()
        self._turn, self._searcher = Turn.new(), Searcher(self._budget)
        self._turn.board = position.as_struct()
        if depth := self._player.depth:
            table = new_table(depth, PLAYER_TABLE_MB)
            self._searcher.prepare(fitted_networks(position.variant), table)

    def announce(self, dice: Dice, seed: int = 1, index: int = 0) -> Action:
        """The seed and the index settle a simple player's ties."""
        code = self._decide(live.ANNOUNCE, Roll(dice, Action()), signed(seed), index)
        return Action.from_code(code, bool(self._turn.buys))

    def bid(self, roll: Roll, standing: int) -> int | None:
        """The next bid in this roll's auction; None yields."""
        return self._decide(live.BID, roll, standing, len(roll.bids)) or None

    def offer(self, roll: Roll) -> int | None:
        """What it would pay for the opponent's dice move to be given up."""
        return self._decide(live.MAKE_OFFER, roll) or None

    def accepts(self, roll: Roll, amount: int) -> bool:
        return bool(self._decide(live.ANSWER_OFFER, roll, amount))

    def _decide(self, question: int, roll: Roll, first: int = 0, second: int = 0) -> int:
        if self._own is not None:
            asked = self._position, question, roll, (first, second)
            answer, self._turn.buys = decide_own(self._own, *asked)
            return answer
        turn, searcher, player = self._turn, self._searcher.struct, self._player.code
        turn.dice[:], turn.move, turn.buys = roll.dice, roll.action.code, roll.action.buys
        (answer,) = self._budget.watch(
            [lambda: live.decide(turn, searcher, player, question, (first, second))]
        )
        return answer
