"""Where self-play begins. By itself it never shows the positions and banks that a user will."""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.bitboards import END_RANKS, KING, PAWN, QUEEN
from podarki.solvers.chess.core.board import BoardState
from podarki.solvers.chess.network.forward import ENDGAME, ENDGAME_MEN, MIDDLEGAME
from podarki.solvers.chess.position import Position
from podarki.solvers.kernels.bits import signed

_USUAL, _LOPSIDED, _THINNED, _FEW_MEN, _SCATTERED = range(5)
_SHARES = {
    ("v1", MIDDLEGAME): (0.68, 0.14, 0.06, 0.09, 0.03),
    ("v2", MIDDLEGAME): (0.64, 0.16, 0.2, 0, 0),
    ("v2", ENDGAME): (0, 0, 0, 0.85, 0.15),
}
_MOST_THINNED_MEN = 24
_OWN_BANKS = 0.4  # A game's own banks are often close, where a point matters most.
_ODD_BANKS_AT_START = 0.2
_HUGE_BANKS = 0.2
_EACH_HOUSE_RULE = 0.06
_TYPICAL_BANKS = {"v1": 10, "v2": 25}
_REMEMBERED = 4096
_SQUARES = 1 << np.arange(64)


class Starts:
    def __init__(self, variant: str, rng: np.random.Generator) -> None:
        self._variant, self._rng = variant, rng
        self._usual = Position.from_fen(variant=variant).as_struct()
        self._seen = BoardState.zeros(_REMEMBERED)
        self._seen[:] = self._usual

    def remember(self, boards: NDArray[np.void]) -> None:
        """Later starts are made from positions of earlier games."""
        rng = self._rng
        self._seen[rng.integers(_REMEMBERED)] = boards[rng.integers(len(boards))]

    def draw(self, phase: int) -> BoardState:
        """In version 2 it is of that phase, unless it was made from a position with few men."""
        rng = self._rng
        kind = np.searchsorted(np.cumsum(_SHARES[self._variant, phase]), rng.random(), "right")
        board = (self._usual if kind == _USUAL else self._seen[rng.integers(_REMEMBERED)]).copy()
        if kind == _LOPSIDED:
            self._thin_out(board, 32, rng.uniform(0.8, 1.0))
        elif kind == _THINNED:
            self._thin_out(board, int(rng.integers(ENDGAME_MEN, _MOST_THINNED_MEN)) + 1)
        elif kind == _FEW_MEN:
            self._thin_out(board, int(rng.integers(2, ENDGAME_MEN)) + 1)
        elif kind == _SCATTERED:
            self._scatter(board)
        if rng.random() < (_ODD_BANKS_AT_START if kind == _USUAL else 1 - _OWN_BANKS):
            board.banks[:] = self._banks()
        board.bank_extends = int(rng.random() >= _EACH_HOUSE_RULE)
        board.free_pass = int(rng.random() < _EACH_HOUSE_RULE)
        return board

    def _banks(self) -> list[int]:
        rng = self._rng
        if self._variant == "v1" or rng.random() >= _HUGE_BANKS:
            banks = rng.exponential(_TYPICAL_BANKS[self._variant] * rng.choice([0.2, 1, 1]), 2)
        else:
            richer = 10 ** (1.7 + 4.3 * rng.random() ** 2)
            banks = rng.permutation([richer, richer ** (1 - rng.random() ** 2)])
        return [int(bank) for bank in banks]

    def _thin_out(self, board: BoardState, most_men: int, share_kept: float = 1.0) -> None:
        men = _SQUARES[_SQUARES & (board.sides[0] | board.sides[1]) & ~board.men[KING] != 0]
        count = min(most_men - 2, self._rng.binomial(len(men), share_kept))
        spared = self._rng.permutation(men)[:count].sum() | board.men[KING]
        board.men &= spared
        board.sides &= spared
        board.castling &= int(spared)
        board.passant = 0

    def _scatter(self, board: BoardState) -> None:
        """The kings and a few men, anywhere."""
        rng = self._rng
        board.men[:] = board.sides[:] = board.castling = board.passant = 0
        count = min(ENDGAME_MEN, 2 + rng.geometric(0.35))
        for index, square in enumerate(rng.permutation(64)[:count].tolist()):
            place, side = signed(1 << square), index if index < 2 else rng.integers(2)
            piece = KING if index < 2 else max(PAWN, int(rng.integers(0, QUEEN + 1)))
            board.men[piece + bool(piece == PAWN and place & END_RANKS)] |= place
            board.sides[side] |= place
