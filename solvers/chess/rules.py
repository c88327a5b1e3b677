"""The words of stochastic chess, and its house rules.

A piece's *number* is the die that names it. A move's *length* is the squares that it travels.
The other die is the *resource*, and what a move leaves of it goes into the player's *bank*.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple, Self, overload

from podarki.solvers.house_rules import HouseRules, added_rule, house_rule
from podarki.solvers.records import InvalidError

Side = int
Piece = int
Square = int
"""From a1 = 0 to h8 = 63."""
Dice = tuple[int, int]
Banks = tuple[int, int]
"""White's, then Black's."""

SIDE_NAMES = ("white", "black")
PIECE_LETTERS = " pnbrqk"
RUSSIAN_LETTERS = {"K": "Кр", "Q": "Ф", "R": "Л", "B": "С", "N": "К"}
SQUARE_NAMES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")
CORNERS = {"K": 7, "Q": 0, "k": 63, "q": 56}
"""By their castling rights."""
VARIANTS = ("v1", "v2")

MAX_BANK = 1_000_000
"""At the start. The search's keys hold a hundred times as much."""
BUYS = 1 << 24
"""The mark of a purchase, in a packed action."""
_ALL_SQUARES = 2**64 - 1


@dataclass(frozen=True)
class Rules(HouseRules):
    bank: str = house_rule("extends", "castling-only")
    pass_: str = house_rule("restricted", "free")
    fine: int = house_rule(10, range(MAX_BANK + 1))
    doubles: str = added_rule("on", "off")
    price: int = added_rule(100, range(25, 401))


STANDARD = Rules()


class Board(NamedTuple):
    """What a FEN says. Each set of squares has a bit for each square."""

    men: tuple[int, ...]
    """By the piece's number; the first is empty."""
    sides: tuple[int, int]
    side: Side
    castling: int
    """The corners whose rooks still may."""
    passant: int
    """Empty unless a pawn attacks the square."""

    def piece_on(self, square: Square) -> Piece:
        return next((piece for piece, men in enumerate(self.men) if men >> square & 1), 0)

    def letter_on(self, square: Square) -> str:
        """As in a FEN, or a space."""
        letter = PIECE_LETTERS[self.piece_on(square)]
        return letter if self.sides[1] >> square & 1 else letter.upper()

    def has(self, side: Side, piece: Piece, square: Square) -> bool:
        return bool((self.men[piece] & self.sides[side]) >> square & 1)

    def __repr__(self) -> str:
        return f"<Board {write_fen(self)}>"


def board_from(men: Iterable[int], sides: Iterable[int], side: int, rights: Iterable[int]) -> Board:
    """From a kernel's signed numbers. `rights` are castling and en passant."""
    men, (white, black), (castling, passant) = (
        [squares & _ALL_SQUARES for squares in sets] for sets in (men, sides, rights)
    )
    return Board((0, *men[1:]), (white, black), side, castling, passant)


def write_fen(board: Board) -> str:
    """The game has no use for the two counters, so they are always `0 1`."""
    letters = "".join(board.letter_on(square ^ 56) for square in range(64))
    ranks = "/".join(letters[start : start + 8] for start in range(0, 64, 8))
    men = re.sub(" +", lambda gap: str(len(gap[0])), ranks)
    rights = "".join(right for right, corner in CORNERS.items() if board.castling >> corner & 1)
    passant = SQUARE_NAMES[board.passant.bit_length() - 1] if board.passant else "-"
    return f"{men} {'wb'[board.side]} {rights or '-'} {passant} 0 1"


class Move(NamedTuple):
    """A move as `Position.legal_moves` lists it. `victim` and `promotion` are 0 for none."""

    origin: Square
    target: Square
    piece: Piece
    length: int
    victim: Piece
    promotion: Piece

    @classmethod
    @cache
    def from_code(cls, code: int) -> Self:
        return cls(code & 63, code >> 6 & 63, *(code >> shift & 7 for shift in (12, 15, 18, 21)))

    @property
    def code(self) -> int:
        """The move as kernels hold it."""
        return sum(part << at for part, at in zip(self, (0, 6, 12, 15, 18, 21), strict=True))

    @property
    def price(self) -> int:
        """Under the usual rules. `Position.price_of` heeds the house's."""
        return self.piece + self.length + self.victim

    @property
    def uci(self) -> str:
        squares = SQUARE_NAMES[self.origin] + SQUARE_NAMES[self.target]
        return squares + PIECE_LETTERS[self.promotion].strip()

    def __str__(self) -> str:
        return self.uci

    def __repr__(self) -> str:
        return f"<Move {self}>"


class Action(NamedTuple):
    """What a player announces: a dice move, a move to buy, or, with no move, a pass."""

    move: Move | None = None
    buys: bool = False

    @staticmethod
    @lru_cache(1 << 16)
    def from_code(code: int) -> "Action":
        buys, move = divmod(code, BUYS)
        return Action(Move.from_code(move) if move else None, bool(buys))

    @property
    def code(self) -> int:
        """The packed action of `steps`."""
        return self.move.code + BUYS * self.buys if self.move else 0

    def __str__(self) -> str:
        return "buy " * self.buys + self.move.uci if self.move else "pass"

    def __repr__(self) -> str:
        return f"<Action {self}>"


PASS = Action()


class Roll(NamedTuple):
    """All that happened on one roll of the dice.

    `bids` follow the price, the opponent's first; for a dice move, one bid is an accepted offer.
    `overbid` is a last bid that was above its bidder's bank, and so void and fined.
    `corrected` are the banks as the banker set them afterwards, if he did.
    """

    dice: Dice
    action: Action
    bids: tuple[int, ...] = ()
    overbid: int | None = None
    corrected: Banks | None = None

    @property
    def played(self) -> Move | None:
        """The move, unless the opponent paid for it not to be made."""
        return None if len(self.bids) % 2 else self.action.move

    @property
    def trades(self) -> list["Trade"]:
        """The words about money: the bids and the yielding, or an offer that was accepted."""
        if self.action.buys:
            return [*(Trade("bid", bid) for bid in self.bids), YIELD]
        return [Trade("offer", self.bids[0]), ACCEPT] if self.bids else []

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "dice": [*self.dice],
            "action": str(self.action),
            "bids": [*self.bids],
        }
        if self.overbid is not None:
            fields["overbid"] = self.overbid
        if self.corrected is not None:
            fields["corrected"] = [*self.corrected]
        return fields


def check_dice(dice: Dice) -> None:
    if len(dice) != 2 or not all(die in range(1, 7) for die in dice):
        raise InvalidError("chess-dice", text=",".join(map(str, dice)))


def check_banks(banks: Sequence[int]) -> None:
    if len(banks) != 2 or not all(bank in range(MAX_BANK + 1) for bank in banks):
        raise InvalidError("chess-banks", text=",".join(map(str, banks)), most=MAX_BANK)


class Trade(NamedTuple):
    """`bid 13`, `offer 5`, `accept` or `refuse`; `yield` makes no bid, or no offer."""

    verb: str
    amount: int = 0

    def __str__(self) -> str:
        return f"{self.verb} {self.amount}" if self.amount else self.verb

    def __repr__(self) -> str:
        return f"<Trade {self}>"


YIELD, REFUSE, ACCEPT = map(Trade, ("yield", "refuse", "accept"))


@dataclass(frozen=True)
class Sums(Sequence[Trade]):
    """`yield`, and then each sum that may be bid or offered. A list could be a million long."""

    verb: str
    amounts: range

    def __len__(self) -> int:
        return 1 + len(self.amounts)

    @overload
    def __getitem__(self, index: int) -> Trade: ...
    @overload
    def __getitem__(self, index: slice) -> list[Trade]: ...
    def __getitem__(self, index: int | slice) -> Trade | list[Trade]:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        return Trade(self.verb, self.amounts[place - 1]) if place else YIELD

    def __contains__(self, trade: object) -> bool:
        if not isinstance(trade, Trade):
            return False
        return trade == YIELD or (trade.verb == self.verb and trade.amount in self.amounts)
