"""The rules of stochastic chess, plainly, on python-chess, whose piece types are our numbers."""

import math
from fractions import Fraction

import chess

DICE = [(first, second) for first in range(1, 7) for second in range(1, 7)]
SCORES = {chess.WHITE: "1-0", chess.BLACK: "0-1"}


class Oracle:
    def __init__(self, fen, banks, variant, bank, pass_, doubles, price):
        self.doubles, self.price_share = doubles == "on", Fraction(price, 100)
        self.board = chess.Board(fen)
        self.banks = {chess.WHITE: banks[0], chess.BLACK: banks[1]}
        self.v2, self.extends, self.free_pass = variant == "v2", bank == "extends", pass_ == "free"
        self.result = "*"

    @classmethod
    def of(cls, position):
        rules = position.rules
        house = rules.bank, rules.pass_, rules.doubles, rules.price
        return cls(position.fen, position.banks, position.variant, *house)

    def attacked(self, colour):
        return self.board.is_attacked_by(not colour, self.board.king(colour))

    def victim(self, move):
        if self.board.is_en_passant(move):
            return chess.PAWN
        return self.board.piece_type_at(move.to_square) or 0

    def piece(self, move):
        return self.board.piece_type_at(move.from_square)

    def length(self, move):
        if self.board.is_castling(move):
            return 4 if self.board.is_kingside_castling(move) else 5
        if self.piece(move) == chess.KNIGHT:
            return 3
        return chess.square_distance(move.from_square, move.to_square)

    def price(self, move):
        return math.ceil(
            self.price_share * (self.piece(move) + self.length(move) + self.victim(move))
        )

    def is_safe(self, move):
        self.board.push(move)
        safe = not self.attacked(not self.board.turn)
        self.board.pop()
        return safe

    def legal_moves(self):
        return [
            move
            for move in list(self.board.generate_pseudo_legal_moves())
            if not self.v2 or self.victim(move) == chess.KING or self.is_safe(move)
        ]

    def dice_moves(self, dice):
        """Each with the bank that it leaves."""
        bank, found = self.banks[self.board.turn], {}
        for move in self.legal_moves():
            for piece, resource in (dice, dice[::-1]):
                credit = bank if self.extends or self.board.is_castling(move) else 0
                if self.piece(move) == piece and self.length(move) <= resource + credit:
                    found[move.uci()] = bank + resource - self.length(move)
        return found

    def for_sale(self):
        prices = {move.uci(): self.price(move) for move in self.legal_moves() if self.v2}
        return {uci: price for uci, price in prices.items() if price <= self.banks[self.board.turn]}

    def may_pass(self, dice):
        banks_after = self.dice_moves(dice).values()
        if self.v2 and self.attacked(self.board.turn):
            return not banks_after and not self.for_sale()
        return self.free_pass or all(bank < self.banks[self.board.turn] for bank in banks_after)

    def king_risk(self):
        king = chess.square_name(self.board.king(not self.board.turn))
        return sum(any(uci[2:4] == king for uci in self.dice_moves(dice)) for dice in DICE) / 36

    def perft(self, depth):
        total = 0
        for move in self.legal_moves():
            if depth == 1:
                total += 1
            elif self.victim(move) != chess.KING:
                self.board.push(move)
                total += self.perft(depth - 1)
                self.board.pop()
        return total

    def play(self, dice, action, bids=()):
        """One roll of a batch's row. Anything against the rules fails an assertion."""
        assert self.result == "*"
        dice, us, uci = tuple(dice), self.board.turn, action.removeprefix("buy ")
        if action == "pass":
            assert self.may_pass(dice)
            assert not bids
        elif action.startswith("buy "):
            self._pay(self.for_sale()[uci], bids)
        elif bids:
            assert self.v2
            assert uci in self.dice_moves(dice)
            assert len(bids) == 1
            assert not self.attacked(us)
            self._pay(0, bids)
        else:
            self.banks[us] = self.dice_moves(dice)[uci]
        moves = action != "pass" and len(bids) % 2 == 0
        self._move(chess.Move.from_uci(uci) if moves else chess.Move.null(), dice[0] == dice[1])

    def _pay(self, standing, bids):
        bidder = self.board.turn
        for bid in bids:
            bidder = not bidder
            assert standing < bid <= self.banks[bidder]
            standing = bid
        self.banks[bidder] -= standing
        self.banks[not bidder] += standing if bids else 0

    def _move(self, move, double):
        us, takes_king = self.board.turn, move and self.victim(move) == chess.KING
        self.board.push(move)
        if takes_king:
            self.result = SCORES[us]
        elif self.v2 and move and self.attacked(not us):
            self.result = "*" if self.legal_moves() else SCORES[us]
        elif self.v2 and self.board.occupied == self.board.kings:
            self.result = "1/2-1/2"
        elif self.v2 and double and self.doubles:
            self.board.push(chess.Move.null())

    def state(self):
        """The first four fields of the FEN, and the banks."""
        banks = self.banks[chess.WHITE], self.banks[chess.BLACK]
        return self.board.epd(en_passant="xfen"), banks


def auction_value(price, banks, unopposed, paid, blocked):
    """The buyer's value, by trying every sequence of bids. `banks` has his own first."""
    buyer_to_bid, opponent_to_bid = {}, {}
    for standing in range(max(*banks, price), price - 1, -1):
        if standing <= banks[1] and standing > price:
            raises = [opponent_to_bid[bid] for bid in range(standing + 1, banks[0] + 1)]
            buyer_to_bid[standing] = max([blocked(standing), *raises])
        if standing <= banks[0]:
            raises = [buyer_to_bid[bid] for bid in range(standing + 1, banks[1] + 1)]
            yielding = unopposed if standing == price else paid(standing)
            opponent_to_bid[standing] = min([yielding, *raises])
    return opponent_to_bid[price]
