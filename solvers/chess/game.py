"""A game at the board: its positions, its record, and the banker who writes it as it is played.

They check what people say, and name the rule that it breaks. `steps` moves the men and the money.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple, Self, cast

import numpy as np

from podarki.solvers.budget import Budget
from podarki.solvers.chess import steps
from podarki.solvers.chess.board import (
    KING,
    MAX_PERFT_DEPTH,
    BoardState,
    MoveSet,
    PerftStack,
    count_sequences,
)
from podarki.solvers.chess.fen import START, read_fen
from podarki.solvers.chess.rules import (
    PASS,
    SIDE_NAMES,
    STANDARD,
    VARIANTS,
    Action,
    Banks,
    Board,
    Dice,
    Move,
    Roll,
    Rules,
    Side,
    board_from,
    check_banks,
    check_dice,
    write_fen,
)
from podarki.solvers.chess.steps import GameInPlay, LegalMoves, find_legal_moves, play_move
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Structs
from podarki.solvers.parallel import map_in_order
from podarki.solvers.records import IllegalError, InvalidError, Record, record

RESULTS: dict[float | None, str] = {1.0: "1-0", 0.0: "0-1", 0.5: "1/2-1/2", None: "*"}
"""By White's score, as PGN writes them."""

Phase = Literal["roll", "action", "auction", "offer", "over"]
_PHASES: dict[int, Phase] = {
    steps.ROLL: "roll",
    steps.ACTION: "action",
    steps.AUCTION: "auction",
    steps.ANSWER: "offer",
    steps.OVER: "over",
}


class Ending(IntEnum):
    GOES_ON = steps.GOES_ON
    KING_CAPTURED = steps.KING_CAPTURED
    CHECKMATE = steps.CHECKMATE
    BARE_KINGS = steps.BARE_KINGS

    @property
    def label(self) -> str | None:
        """As JSON has it."""
        return self.name.lower().replace("_", "-") if self else None


class _Legal(NamedTuple):
    rolls: dict[Move, int]
    """Each legal move, and the set of rolls that make it a dice move."""
    passing_rolls: int
    attacked: list[int]


def _among(dice: Dice, rolls: int) -> bool:
    check_dice(dice)
    return bool(rolls >> int(steps.ROLL_NUMBER[dice]) & 1)


@dataclass(frozen=True)
class Position:
    """Before the roll: what the dice allow here, and what a roll makes of it."""

    board: Board
    banks: Banks = (0, 0)
    variant: str = "v1"
    rules: Rules = STANDARD
    ending: Ending = Ending.GOES_ON

    @classmethod
    def from_fen(
        cls, fen: str = START, banks: Banks = (0, 0), variant: str = "v1", rules: Rules = STANDARD
    ) -> Self:
        """In version 2, a FEN that shows a mate or bare kings is a finished game."""
        check_banks(banks)
        if variant not in VARIANTS:
            raise InvalidError("chess-variant", text=variant)
        position = cls(read_fen(fen), (banks[0], banks[1]), variant, rules)
        if position.v2 and sum(position.board.sides) == position.board.men[KING]:
            return replace(position, ending=Ending.BARE_KINGS)
        if position.v2 and position.in_check() and not position.legal_moves():
            return replace(position, ending=Ending.CHECKMATE)
        return position

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """From the keys of `as_json`, and `rules`."""
        rules = Rules.from_json(fields["rules"])
        return cls.from_fen(fields["fen"], fields["banks"], fields["variant"], rules)

    @classmethod
    def held_in(cls, struct: BoardState, rules: Rules, ending: int = Ending.GOES_ON) -> Self:
        """The position that a kernel holds."""
        men, sides, side, castling, passant, banks, v2, *_rules = np.asarray(struct).item()
        board = board_from(men.tolist(), sides.tolist(), side, (castling, passant))
        return cls(board, tuple(banks.tolist()), VARIANTS[v2], rules, Ending(ending))

    def __repr__(self) -> str:
        rules = "" if self.rules == STANDARD else f", {self.rules}"
        ending = f", {self.ending.label}" if self.ending else ""
        return f"<Position {self.fen}, {self.variant}, banks {self.banks}{rules}{ending}>"

    @cached_property
    def fen(self) -> str:
        return write_fen(self.board)

    @property
    def v2(self) -> bool:
        return self.variant == "v2"

    @property
    def side(self) -> Side:
        """Who rolls: 0 for White, 1 for Black."""
        return self.board.side

    @property
    def bank(self) -> int:
        """That of the side to move."""
        return self.banks[self.side]

    @property
    def score(self) -> float | None:
        """White's, once the game has ended."""
        if not self.ending:
            return None
        return 0.5 if self.ending == Ending.BARE_KINGS else float(self.side)

    def in_check(self, side: Side | None = None) -> bool:
        """Whether this side's king, by default the mover's, is attacked."""
        return bool(self._legal.attacked[self.side if side is None else side])

    def legal_moves(self) -> list[Move]:
        """Whatever the dice and the banks."""
        return list(self._legal.rolls)

    def dice_moves(self, dice: Dice) -> list[Move]:
        return [move for move, rolls in self._legal.rolls.items() if _among(dice, rolls)]

    def may_pass(self, dice: Dice) -> bool:
        return _among(dice, self._legal.passing_rolls)

    def for_sale(self) -> list[Move]:
        """The moves that the mover can afford to announce; none in version 1."""
        return [move for move in self._legal.rolls if self.v2 and self.price_of(move) <= self.bank]

    def price_of(self, move: Move) -> int:
        return (move.price * self.rules.price + 99) // 100

    def actions(self, dice: Dice) -> list[Action]:
        passes = [PASS] if self.may_pass(dice) else []
        purchases = [Action(move, buys=True) for move in self.for_sale()]
        return [*map(Action, self.dice_moves(dice)), *passes, *purchases]

    def bank_after(self, move: Move, dice: Dice) -> int:
        """The mover's bank after this dice move."""
        return self.banks_after(Roll(dice, Action(move)))[self.side]

    def chance_of(self, moves: Iterable[Move]) -> float:
        """The exact chance that one roll makes any of these legal moves a dice move."""
        rolls = 0
        for move in moves:
            rolls |= self._legal.rolls[move]
        return (2 * rolls.bit_count() - (rolls & steps.DOUBLES).bit_count()) / 36

    def king_risk(self) -> float:
        """The exact chance that this roll gives a dice move that captures the enemy king."""
        return self.chance_of(move for move in self._legal.rolls if move.victim == KING)

    def check_action(self, action: Action, dice: Dice) -> None:
        """Raise `IllegalError`, with the reason, unless the mover may announce this."""
        move = action.move
        check_dice(dice)
        if self.ending:
            raise IllegalError("chess-over")
        if move is None:
            if not self.may_pass(dice):
                raise IllegalError(
                    "chess-must-escape" if self.v2 and self.in_check() else "chess-must-move"
                )
        elif move not in self._legal.rolls:
            raise IllegalError("chess-no-such-move", text=move.uci, side=SIDE_NAMES[self.side])
        elif action.buys:
            if not self.v2:
                raise IllegalError("chess-no-trade")
            if (price := self.price_of(move)) > self.bank:
                raise IllegalError("chess-too-dear", uci=move.uci, price=price, bank=self.bank)
        elif move.piece not in dice:
            raise IllegalError("chess-wrong-die", uci=move.uci, piece=move.piece, dice=list(dice))
        elif not _among(dice, self._legal.rolls[move]):
            credit = self.bank if self.rules.bank == "extends" or move.piece == KING else 0
            longest = sum(dice) - move.piece + credit
            raise IllegalError("chess-too-long", uci=move.uci, length=move.length, longest=longest)

    def check_bids(self, roll: Roll) -> None:
        """Raise `IllegalError` unless the roll's auction or offer could have taken place."""
        move, buys = roll.action
        if not roll.bids and roll.overbid is None:
            return
        if not self.v2:
            raise IllegalError("chess-no-trade")
        if move is None or (not buys and (len(roll.bids) != 1 or roll.overbid is not None)):
            raise IllegalError("chess-no-auction")
        if not buys and self.in_check():
            raise IllegalError("chess-offer-in-check")
        standing, bidder = self.price_of(move) if buys else 0, 1 - self.side
        for bid in roll.bids:
            if bid <= standing:
                raise IllegalError("chess-bid-low", bid=bid, least=standing + 1)
            if bid > self.banks[bidder]:
                raise IllegalError("chess-bid-high", bid=bid, bank=self.banks[bidder])
            standing, bidder = bid, 1 - bidder
        if roll.overbid is not None and roll.overbid <= self.banks[bidder]:
            raise IllegalError("chess-no-overbid", bid=roll.overbid, bank=self.banks[bidder])

    def banks_after(self, roll: Roll) -> Banks:
        """As the rules leave them, before any correction."""
        white, black = self._settled(roll).board.banks.tolist()
        return white, black

    def fine_for(self, roll: Roll) -> int:
        """What the roll's overbid really costs, since no bank falls below 0."""
        return sum(self.banks_after(roll._replace(overbid=None))) - sum(self.banks_after(roll))

    def after(self, roll: Roll) -> Self:
        """The position after a whole roll, which is checked against the rules."""
        self.check_action(roll.action, roll.dice)
        self.check_bids(roll)
        game = self._settled(roll)
        after = self.held_in(game.board, self.rules, game.ending)
        return after if roll.corrected is None else after.with_banks(roll.corrected)

    def with_banks(self, banks: Sequence[int]) -> Self:
        """A bank that has grown past the limit may stay, but none may be set there."""
        check_banks([0 if bank in self.banks else bank for bank in banks])
        return replace(self, banks=(banks[0], banks[1]))

    def in_play(self, dice: Dice | None = None, *said: int) -> Structs[GameInPlay]:
        """The game's machine here: before the roll, or after these dice and packed actions."""
        box, move_set = GameInPlay.zeros(1), MoveSet.zeros(1)
        phase = steps.ACTION if dice else steps.OVER if self.ending else steps.ROLL
        box["board"], box["dice"], box["phase"] = self.as_struct(), dice or 0, phase
        box["ending"], box["fine"] = self.ending, self.rules.fine
        box["rolls_left"] = steps.MAX_ROLLS
        for action in said:
            steps.hear(box, move_set, action)
        return box

    def during(self, roll: Roll) -> Structs[GameInPlay]:
        """The machine after the roll's action and its bids, or with its offer standing."""
        return self.in_play(roll.dice, roll.action.code, *roll.bids)

    def _settled(self, roll: Roll) -> GameInPlay:
        box = self.during(roll)
        if (phase := box[0].phase) not in (steps.ROLL, steps.OVER):
            last_word = steps.ACCEPT if phase == steps.ANSWER else roll.overbid or steps.DECLINE
            steps.hear(box, MoveSet.zeros(1), last_word)
        return box[0]

    def moved(self, move: Move | None) -> Self:
        """The position after a legal move or a pass, with the banks as they were."""
        struct = self.as_struct()
        ending = play_move(struct, Action(move).code, MoveSet.new())
        return self.held_in(struct, self.rules, ending)

    def as_struct(self) -> BoardState:
        """For kernels."""
        men, sides, side, castling, passant = self.board
        sets = [*map(signed, men)], [*map(signed, sides)]
        rules = self.v2, self.rules.bank == "extends", self.rules.pass_ == "free"
        trade = self.v2 and self.rules.doubles == "on", self.rules.price
        fields = (*sets, side, signed(castling), passant, self.banks, *rules, *trade)
        return cast(BoardState, np.array([fields], BoardState.layout)[0])

    def as_json(self) -> dict[str, Any]:
        return {"variant": self.variant, "fen": self.fen, "banks": list(self.banks)}

    @cached_property
    def _legal(self) -> _Legal:
        if self.ending == Ending.KING_CAPTURED:
            return _Legal({}, 0, [False, False])
        legal = LegalMoves.new()
        find_legal_moves(self.as_struct(), legal)
        moves, rolls = legal.moves[: legal.count].tolist(), legal.rolls[: legal.count].tolist()
        by_move = dict(zip(map(Move.from_code, moves), rolls, strict=True))
        return _Legal(by_move, legal.passing_rolls, legal.attacked.tolist())


@dataclass(frozen=True)
class Game:
    start: Position
    rolls: tuple[Roll, ...] = ()
    white: str = "?"
    black: str = "?"
    agreed_score: float | None = None
    """White's score, if the players ended the game themselves: by resigning, or in a draw."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rolls", tuple(self.rolls))

    def __repr__(self) -> str:
        # No result: it takes a replay, which an illegal roll would break.
        return f"<Game {self.white} - {self.black}, {len(self.rolls)} rolls from {self.start}>"

    def _with_positions(self, positions: Sequence[Position]) -> Self:
        """For a reader that has replayed the game already."""
        vars(self)["positions"] = tuple(positions)
        return self

    @cached_property
    def positions(self) -> tuple[Position, ...]:
        """The position before each roll, and the last one."""
        return tuple(accumulate(self.rolls, Position.after, initial=self.start))

    @property
    def score(self) -> float | None:
        """White's; None if the game is unfinished."""
        last = self.positions[-1]
        return last.score if last.ending else self.agreed_score

    @property
    def result(self) -> str:
        return RESULTS[self.score]


class Referee:
    """It takes one word at a time, and refuses any that breaks a rule.

    A dice move is made at once. An offer for it, before the next roll, takes it back.
    """

    def __init__(self, start: Position) -> None:
        self.positions = [start]
        self.rolls: list[Roll] = []
        self.current = Roll((0, 0), PASS)
        """The roll in hand, as far as it has gone; an offer stands in it as a bid."""
        self.agreed_score: float | None = None
        self.in_play = start.in_play()
        """The game's machine, which says whose word is awaited."""

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def phase(self) -> Phase:
        return _PHASES[self.in_play[0].phase] if self.agreed_score is None else "over"

    @property
    def speaker(self) -> Side:
        """Whose word is awaited."""
        return steps.deciding_side(self.in_play)

    @property
    def standing(self) -> int:
        """The last bid or offer, or else the price."""
        return self.in_play[0].standing

    @property
    def open_to_offers(self) -> bool:
        if self.phase != "roll" or not self.rolls:
            return False
        return self.positions[-2].during(self.rolls[-1])[0].phase == steps.OFFER

    def game(self, white: str = "?", black: str = "?") -> Game:
        """The rolls that are settled."""
        game = Game(self.positions[0], tuple(self.rolls), white, black, self.agreed_score)
        return game._with_positions(self.positions)

    def expect(self, phase: Phase) -> None:
        if self.phase != phase:
            raise IllegalError("chess-not-now", phase=self.phase)

    def roll(self, dice: Dice) -> None:
        self.expect("roll")
        check_dice(dice)
        self.current, self.in_play = Roll(dice, PASS), self.position.in_play(dice)

    def announce(self, action: Action) -> None:
        self.expect("action")
        announced = self.current._replace(action=action)
        if action.buys:
            self._hold(self.position, announced)
        else:
            self._settle(announced)

    def bid(self, amount: int) -> None:
        """A bid above the bidder's bank is void: he has yielded, and is fined."""
        self.expect("auction")
        if amount > max(self.standing, self.position.banks[self.speaker]):
            self._settle(self.current._replace(overbid=amount))
        else:
            self._hold(self.position, self.current._replace(bids=(*self.current.bids, amount)))

    def give_way(self) -> None:
        """Yield in the auction."""
        self.expect("auction")
        self._settle(self.current)

    def offer(self, amount: int) -> None:
        if not self.position.v2:
            raise IllegalError("chess-no-trade")
        last = self.rolls[-1] if self.rolls and self.phase == "roll" else None
        if last is None or last.played is None or last.action.buys:
            raise IllegalError("chess-no-offer")
        before = self.positions[-2]
        # A correction made since the move goes before it, so that the offer can draw on it.
        sums = zip(before.banks, self.position.banks, before.banks_after(last), strict=True)
        before = before.with_banks([max(0, old + now - ruled) for old, now, ruled in sums])
        self._hold(before, Roll(last.dice, last.action, (amount,)))
        del self.positions[-1], self.rolls[-1]
        self._set_banks(before.banks)

    def answer(self, accepts: bool) -> None:
        self.expect("offer")
        self._settle(self.current if accepts else self.current._replace(bids=()))

    def agree(self, score: float) -> None:
        """End the game with this score for White: a resignation, or a draw."""
        if self.phase == "over":
            raise IllegalError("chess-over")
        self.agreed_score = score

    def correct(self, side: Side, bank: int) -> None:
        """Set a bank from here on. The rolls so far stay as they were played."""
        white, black = self.position.banks
        corrected = self.position.with_banks((white, bank) if side else (bank, black))
        if self.phase in ("auction", "offer"):
            self._hold(corrected, self.current)
        else:
            self.in_play = corrected.in_play(self.current.dice if self.phase == "action" else None)
        self._set_banks(corrected.banks)

    def _set_banks(self, banks: Banks) -> None:
        self.positions[-1] = self.position.with_banks(banks)
        if self.rolls:
            as_ruled = banks == self.positions[-2].banks_after(self.rolls[-1])
            self.rolls[-1] = self.rolls[-1]._replace(corrected=None if as_ruled else banks)

    def _hold(self, position: Position, roll: Roll) -> None:
        """Leave the roll open, for a bid or an answer."""
        position.check_action(roll.action, roll.dice)
        position.check_bids(roll)
        self.current, self.in_play = roll, position.during(roll)

    def _settle(self, roll: Roll) -> None:
        self.positions.append(self.position.after(roll))
        self.rolls.append(roll)
        self.current, self.in_play = roll, self.position.in_play()


def perft(
    position: Position, depth: int, *, budget: Budget | None = None, jobs: int = 1
) -> int | None:
    """The sequences of exactly `depth` alternating moves, or None if the budget ran out.

    Dice, banks and draws are ignored, and a king's capture can only be the last move.
    """
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise InvalidError("chess-depth", least=0, most=MAX_PERFT_DEPTH)
    moves, limits = position.legal_moves(), budget or Budget()
    if depth < 2:
        return len(moves) if depth else 1

    def count(stack: PerftStack, move: Move) -> int | None:
        stack.plies[0].board = position.as_struct()
        total = count_sequences(stack, move.code, depth, limits.flag)
        return total if total >= 0 else None

    def progress(done: int) -> Record:
        return record("chess-counting", done=done, total=len(moves))

    counts = map_in_order(count, moves, [PerftStack.new() for _ in moves[:jobs]], limits, progress)
    return sum(counts) if len(counts) == len(moves) else None
