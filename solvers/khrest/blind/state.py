"""A blind game as a `State`, and the player's `View` of it."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Self

import numpy as np

from podarki.solvers import interface
from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card
from podarki.solvers.interface import Box, Mask, Observation, checked_number, illegal_action, thawed
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrest import steps
from podarki.solvers.khrest.blind.hints import HintSearch, face_up
from podarki.solvers.khrest.blind.judges import expected_moves
from podarki.solvers.khrest.blind.players import GAME_NODES, PLAYERS, our_verdict
from podarki.solvers.khrest.board import Board, board_of, piles_of, renumbering
from podarki.solvers.khrest.notation import Seen, numbered_deal
from podarki.solvers.khrest.rules import CENTRE, LIFT, Move, Position, Rules, layout_line
from podarki.solvers.khrest.steps import STEPS, GameInPlay
from podarki.solvers.records import InvalidError

DISCOUNT = 0.999
"""Of a win, for each move to come."""


def usual_max_moves(cards: int) -> int:
    """Nearly twice the longest game of `safe` on 52 cards, and three times that on 36."""
    return max(1000, 4 * cards**2)


@dataclass(frozen=True, repr=False)
class _Table:
    _rules: Rules
    _cards: tuple[Card, ...]
    """By their numbers on the board."""
    _frozen: bytes
    _moves_left: int = field(compare=False)

    @property
    def seat(self) -> int:
        return 0

    def legal_actions(self) -> tuple[Move, ...]:
        return tuple(self._legal.values())

    def _box(self) -> Box[Board]:
        return thawed(Board, self._frozen)

    @cached_property
    def _legal(self) -> dict[int, Move]:
        """By step."""
        box = self._box()
        allowed = steps.legal_steps(box) if self._moves_left else 0
        moves, heights, piles = {}, box["height"][0].tolist(), box["pile"][0]
        for step in range(STEPS):
            if allowed >> step & 1:
                source, to = (step - LIFT, CENTRE) if step >= LIFT else (CENTRE, step)
                moves[step] = Move(self._cards[piles.item(source, heights[source] - 1)], to)
        return moves

    def _position(self) -> Position:
        board = self._box()[0]
        *sides, centre = (tuple(self._cards[card] for card in pile) for pile in piles_of(board))
        stock, face_up = centre[: board.face_down], centre[board.face_down :]
        return Position((*sides, face_up), stock[::-1], self._rules)

    def _shuffled(self, rng: np.random.Generator) -> "State":
        board = self._box()[0]
        rng.shuffle(board.pile[CENTRE, : board.face_down])
        return self.holding(board, self._moves_left)

    def holding(self, board: Board, moves_left: int) -> "State":
        """A kernel's board of the same deck and rules."""
        return State(self._rules, self._cards, board.tobytes(), moves_left)

    def _observed(self) -> Observation:
        box = self._box()
        out = np.zeros(steps.observation_size(box[0]), np.float32)
        steps.observe(box, out)
        return out


class View(_Table, interface.View[Move]):
    """`State.view` makes it."""

    def __repr__(self) -> str:
        return f"<View {layout_line(self.position.piles, (), self._rules, self.position.unseen)}>"

    @cached_property
    def position(self) -> Seen:
        """The face-up cards, and the unseen ones in rising order."""
        position = self._position()
        return Seen(position.piles, (), position.stock[::-1], self._rules)

    def sample(self, rng: np.random.Generator) -> "State":
        return self._shuffled(rng)

    def value(self) -> float:
        """A win, less a little for each move that the blind player's network expects it to take."""
        if self._rules.sides < 4:
            raise InvalidError("value-needs-four-sides")
        return float(DISCOUNT ** expected_moves(self._box()[0]))

    def observation(self) -> Observation:
        return self._observed()

    def action_mask(self) -> Mask:
        return np.array([step in self._legal for step in range(STEPS)])

    def action(self, number: int) -> Move:
        number = checked_number(number, STEPS)
        if number not in self._legal:
            raise illegal_action(number)
        return self._legal[number]


class State(_Table, interface.State[Move]):
    """`new_game` and `View.sample` make it. States are equal however many moves led to them."""

    def __repr__(self) -> str:
        return f"<State {layout_line(self.position.piles, self.position.stock, self._rules)}>"

    @cached_property
    def position(self) -> Position:
        return self._position()

    @property
    def seats(self) -> int:
        return 1

    @property
    def over(self) -> bool:
        """Won, or left with no move, or at the limit. A stuck game may still have moves."""
        return not self._legal

    @property
    def unfinished(self) -> bool:
        return not self._moves_left and steps.legal_steps(self._box()) != 0

    def view(self) -> View:
        self._expect_over(False)
        board = self._box()[0]
        board.pile[CENTRE, : board.face_down].sort()
        view = View(self._rules, self._cards, board.tobytes(), self._moves_left)
        vars(view)["_legal"] = self._legal
        return view

    def play(self, action: Move) -> Self:
        box = self._box()
        steps.play_step(box, step_of(self, action))
        return type(self)(self._rules, self._cards, box.tobytes(), self._moves_left - 1)

    def outcomes(self, action: Move) -> list[tuple[float, "State"]]:
        """A move that turns a card may turn any of the stock's."""
        after, unseen = self.play(action), self._box()[0].face_down
        board, states = after._box()[0], []
        if board.face_down == unseen:
            return [(1.0, after)]
        cards = sorted(board.pile[CENTRE, :unseen].tolist())
        for turned in cards:
            board.pile[CENTRE, :unseen] = [*(card for card in cards if card != turned), turned]
            states.append(self.holding(board, after._moves_left))
        return [(1 / unseen, state) for state in states]

    def _redrawn(self, stream: int) -> "State":
        return self._shuffled(np.random.default_rng(stream))

    def _play_out(self, player: str, streams: Ints) -> float:
        if player == "random":
            return steps.random_wins(self._box(), self._moves_left, streams, GameInPlay.new())
        who, hints = PLAYERS.parse(player), HintSearch(Budget(nodes=GAME_NODES))
        play = partial(our_verdict, face_up(self.position), who, int(streams[0]), hints)
        return hints.budget.run(lambda: [*map(play, range(len(streams)))]).count("won")

    def result(self) -> tuple[float, ...]:
        self._expect_over(True)
        return (float(steps.has_won(self._box())),)

    def observation(self, seat: int) -> Observation:
        if seat != 0:
            raise InvalidError("no-such-seat", seat=seat, seats=1)
        return self._observed()


def new_game(start: Position | None = None, max_moves: int | None = None) -> State:
    """A blind game from this position; by default, deal 1 of 36 cards."""
    start = start or Position.of(numbered_deal(1))
    if max_moves is None:
        max_moves = usual_max_moves(len(start.cards))
    if not 1 <= max_moves < 2**63:
        raise InvalidError("max-moves", moves=max_moves)
    cards = {number: card for card, number in renumbering(start).items()}
    by_number = tuple(cards.get(number, -1) for number in range(max(cards) + 1))
    return State(start.rules, by_number, board_of(start).tobytes(), max_moves)


def step_of(state: State, action: object) -> int:
    """The step of what may be anything at all, or `IllegalError`."""
    if isinstance(action, Move):
        for step, move in state._legal.items():
            if move == action:
                return step
    raise illegal_action(action)
