"""Where self-play begins. By itself it never shows the positions and banks that a user will."""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.chess.core.bitboards import END_RANKS, KING, PAWN, QUEEN
from podarki.solvers.chess.core.board import BoardState
from podarki.solvers.chess.position import Position
from podarki.solvers.kernels.bits import signed

# The games that are lopsided, thinned out and scattered. The rest are from the usual start.
# Version 2's endgames are the hardest to judge, since the banks decide their races.
_SHARES = {"v1": (0.15, 0.12, 0.04), "v2": (0.12, 0.36, 0.1)}
_ODD_BANKS_AT_START = 0.2
_HUGE_BANKS = 0.2
_EACH_HOUSE_RULE = 0.06
_TYPICAL_BANKS = {"v1": 10, "v2": 25}
_REMEMBERED = 4096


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

    def draw(self) -> BoardState:
        rng = self._rng
        kind = np.searchsorted(np.cumsum(_SHARES[self._variant]), rng.random())
        board = (self._seen[rng.integers(_REMEMBERED)] if kind < 3 else self._usual).copy()
        if kind < 2:
            self._thin_out(board, rng.uniform(0.05, 0.5) if kind else rng.uniform(0.8, 1.0))
        elif kind == 2:
            self._scatter(board)
        if kind < 3 or rng.random() < _ODD_BANKS_AT_START:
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

    def _thin_out(self, board: BoardState, share_kept: float) -> None:
        spared = np.packbits(self._rng.random(64) < share_kept).view(np.int64)[0] | board.men[KING]
        board.men &= spared
        board.sides &= spared
        board.castling &= int(spared)
        board.passant = 0

    def _scatter(self, board: BoardState) -> None:
        """The kings and a few men, anywhere."""
        rng = self._rng
        board.men[:] = board.sides[:] = board.castling = board.passant = 0
        count = 2 + rng.geometric(0.4)
        for index, square in enumerate(rng.permutation(64)[:count].tolist()):
            place, side = signed(1 << square), index if index < 2 else rng.integers(2)
            piece = KING if index < 2 else max(PAWN, int(rng.integers(0, QUEEN + 1)))
            board.men[piece + bool(piece == PAWN and place & END_RANKS)] |= place
            board.sides[side] |= place
