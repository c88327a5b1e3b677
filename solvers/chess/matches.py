"""The computer players by name: many games between them as arrays, and one seat at a table."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from podarki.solvers import interface
from podarki.solvers.budget import Budget
from podarki.solvers.chess import steps
from podarki.solvers.chess.engine import searcher_for
from podarki.solvers.chess.evaluation import Network
from podarki.solvers.chess.game import Game, Position
from podarki.solvers.chess.players import OUTSIDER, ROSTER, Chooser, choose_once, code_of, depth_of
from podarki.solvers.chess.playouts import NO_ANSWER, LoggedRoll, MatchState, Outcome, play_games
from podarki.solvers.chess.rules import BUYS, Action, Banks, Dice, Roll, check_banks
from podarki.solvers.chess.state import packed_if_legal, view_of
from podarki.solvers.chess.steps import AUCTION, OFFER, GameInPlay, Scratch
from podarki.solvers.interface import Driver, Entrant
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.plugins import entrant
from podarki.solvers.records import InvalidError

# A search this deep never looks at the clock.
_ALWAYS_FINISHED = 2


@dataclass(frozen=True)
class Pairing:
    """Two players and where they start. The first has White; in odd games too, unless `swaps`.

    A player of one's own may be given as a callable.
    """

    start: Position
    players: tuple[Entrant, Entrant]
    swaps: bool = True
    player_banks: Banks | None = None
    """Banks that follow the players, in place of the position's, which stay with the colours."""
    duplicate: bool = False
    """Each odd game has the dice of the game before it."""
    other_starts: tuple[Position, ...] = ()
    """They take turns with `start`: each for two games if the colours swap, or else for one."""

    def __post_init__(self) -> None:
        names = (entrant(one, ROSTER) for one in self.players)
        object.__setattr__(self, "players", tuple(names))
        if self.player_banks is not None:
            check_banks(self.player_banks)
            object.__setattr__(self, "player_banks", tuple(self.player_banks))
        object.__setattr__(self, "other_starts", tuple(self.other_starts))
        kind = self.start.variant, self.start.rules
        if any((other.variant, other.rules) != kind for other in self.other_starts):
            raise InvalidError("chess-mixed-positions")

    def white_and_black(self, index: int) -> tuple[Entrant, Entrant]:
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
        self.pairing, self._budget = pairing, budget or Budget()
        self._state = match = MatchState.new()
        match.seed, match.duplicate = signed(seed), pairing.duplicate
        match.luck_depth = -1 if luck_depth is None else luck_depth
        for parity in range(2):
            match.starts[parity] = pairing.start_of(parity).in_play()[0]
            match.players[parity] = [*map(code_of, pairing.white_and_black(parity))]
        match.has_outsider = OUTSIDER in match.players
        depths = map(depth_of, match.players[0].tolist())
        depth = max(*depths, 0 if luck_depth is None else max(1, luck_depth))
        self._searcher = searcher_for(depth, pairing.start.variant, self._budget, networks)
        self._words: list[int] = []

    def play(self, indices: range) -> Structs[Outcome]:
        """Fewer outcomes come back if the budget is spent."""
        return self._play_in_time(indices, keeps_log=False)

    def play_packed(self, index: int) -> tuple[Structs[Outcome], list[int]]:
        """One game's outcome, and its rolls as `unpack_rolls` reads them."""
        return self._play_in_time(range(index, index + 1), keeps_log=True), self._words

    def play_logged(self, index: int) -> tuple[Structs[Outcome], Structs[LoggedRoll]]:
        """One game's outcome, and its log, which the next game overwrites."""
        outcomes = self.play_packed(index)[0]
        return outcomes, self._state.log[: outcomes["rolls"].sum()]

    def game(self, index: int) -> Game:
        rolls = tuple(unpack_rolls(self.play_packed(index)[1]))
        white, black = map(str, self.pairing.white_and_black(index))
        return Game(self.pairing.start_of(index), rolls, white, black)

    def _play_in_time(self, indices: range, keeps_log: bool) -> Structs[Outcome]:
        self._state.keeps_log, self._words = keeps_log, []
        if self._budget.spent():
            return Outcome.zeros(0)
        if self._budget.seconds is None:
            return self._play(indices)
        return self._budget.run(partial(self._play, indices))

    def _play(self, indices: range) -> Structs[Outcome]:
        outcomes = Outcome.zeros(len(indices))
        if not self.pairing.other_starts and not self._state.has_outsider:
            return outcomes[: self._play_on(indices.start, outcomes, NO_ANSWER)]
        for done, index in enumerate(indices):
            if not self._play_game(index, outcomes[done : done + 1]):
                return outcomes[:done]
        return outcomes

    def _play_game(self, index: int, outcome: Structs[Outcome]) -> bool:
        """Whether it was played to its end."""
        start, players = self.pairing.start_of(index), self.pairing.white_and_black(index)
        game, scratch = start.in_play(), Scratch.zeros(1)
        self._state.starts[index % 2] = game[0]
        answer, ended = NO_ANSWER, False

        def play_compiled() -> int | None:
            nonlocal ended
            ended = bool(self._play_on(index, outcome, answer))
            game[0] = self._state.game
            halted = ended or self._searcher.stopped or self._budget.flag[0]
            return None if halted else steps.deciding_side(game)

        def play(action: object) -> None:
            nonlocal answer
            answer = packed_if_legal(game, scratch, action)

        driver = Driver(players, self._state.seed, index, self._budget)
        return driver.run(play_compiled, partial(view_of, game, start.rules), play) and ended

    def _play_on(self, index: int, outcomes: Structs[Outcome], answer: int) -> int:
        match = self._state
        done = play_games(match, self._searcher.struct, index, outcomes, answer)
        if match.keeps_log:
            # Emptied at every pause, since a player of one's own may raise by 1 for ever.
            self._words += match.words[: match.word_count].tolist()
            match.word_count = 0
        return done


def unpack_rolls(words: Sequence[int]) -> list[Roll]:
    """From a word for each roll, followed by its bids, negated."""
    rolls: list[Roll] = []
    for word in words:
        if word < 0:
            rolls[-1] = rolls[-1]._replace(bids=(*rolls[-1].bids, -word))
        else:
            rolls.append(Roll((word >> 25 & 7, word >> 28), Action.from_code(word % (2 * BUYS))))
    return rolls


class Seat:
    """A computer player at a live table. It decides just as it does in a batch.

    An engine that runs out of its `seconds` for a decision answers by its deepest finished search.
    """

    def __init__(
        self,
        player: str | interface.Player,
        position: Position,
        budget: Budget | None = None,
        seconds: float | None = interface.SEAT_SECONDS,
    ) -> None:
        self._player, self._position = entrant(player, ROSTER), position
        self._code, self._budget, self._seconds = code_of(self._player), budget or Budget(), seconds

    def announce(self, dice: Dice, seed: int = 1, index: int = 0) -> Action:
        """The seed and the index settle a simple player's ties."""
        return Action.from_code(self._decide(self._position.in_play(dice), seed, index))

    def bid(self, roll: Roll, standing: int) -> int | None:
        """The next bid in this roll's auction; None yields."""
        game = self._position.during(roll)
        game[0].standing = standing
        return self._decide(game) or None

    def offer(self, roll: Roll) -> int | None:
        """What it would pay for the opponent's dice move to be given up."""
        game = self._position.during(Roll(roll.dice, roll.action))
        return self._decide(game) or None if game[0].phase == OFFER else None

    def accepts(self, roll: Roll, amount: int) -> bool:
        if self._position.during(Roll(roll.dice, roll.action))[0].phase != OFFER:
            return False
        return bool(self._decide(self._position.during(Roll(roll.dice, roll.action, (amount,)))))

    def _decide(self, game: Structs[GameInPlay], seed: int = 1, index: int = 0) -> int:
        side = steps.deciding_side(game)
        if game[0].phase in (AUCTION, OFFER) and self._position.banks[side] <= game[0].standing:
            return steps.DECLINE
        if callable(self._player):
            # Each question has a random stream of its own.
            driver = Driver(
                [self._player], seed + index + zlib.crc32(game.tobytes()), budget=self._budget
            )
            check = partial(packed_if_legal, game, Scratch.zeros(1))
            return driver.ask(0, view_of(game, self._position.rules), check)
        budget, depth = self._budget.child(seconds=self._seconds), depth_of(self._code)
        searcher = searcher_for(depth, self._position.variant, budget)
        answer = steps.DECLINE
        for spared in range(max(0, depth - _ALWAYS_FINISHED), -1, -1):
            asked = game[0], Chooser.new(), searcher.struct, self._code - spared, signed(seed)
            (deeper,) = budget.watch([partial(choose_once, *asked, index)])
            if searcher.stopped:
                break
            answer = deeper
        return answer
