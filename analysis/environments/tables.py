"""Each game's arguments, turned into what every environment needs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from podarki.solvers import chess, khrendiki, khrest
from podarki.solvers.chess import encoding as chess_encoding
from podarki.solvers.chess import playouts as chess_playouts
from podarki.solvers.chess.fen import START
from podarki.solvers.house_rules import HouseRules
from podarki.solvers.interface import State
from podarki.solvers.kernels.batched import Batch
from podarki.solvers.khrendiki import encoding as khrendiki_encoding
from podarki.solvers.khrendiki import playouts as khrendiki_playouts
from podarki.solvers.khrest import steps as khrest_steps
from podarki.solvers.khrest.blind.state import usual_max_moves
from podarki.solvers.khrest.board import board_of
from podarki.solvers.records import InvalidError

R = TypeVar("R", bound=HouseRules)
RulesGiven = HouseRules | Mapping[str, str | int] | None


class Table(NamedTuple):
    batch: Batch
    state_of: Callable[[Any], State[Any]]
    """From one game of the batch."""
    play_on: Callable[..., object] | None = None
    """That of the game's `playouts`, if it has several seats."""


def _khrest(
    deck: int | str = 36,
    rules: RulesGiven = None,
    max_moves: int | None = None,
    shaped: bool = False,
) -> Table:
    start = khrest.Position.of(khrest.read_deck(str(deck)), rules=_rules(khrest.Rules, rules))
    limit = usual_max_moves(len(start.cards)) if max_moves is None else max_moves
    state = khrest.new_game(start, limit)
    batch = khrest_steps.batch_of(board_of(start), limit, shaped)
    return Table(batch, lambda game: state.holding(game.board, game.moves_left))


def _khrendiki(seats: int = 2, deck: int = 36, rules: RulesGiven = None) -> Table:
    if isinstance(rules, Mapping):
        setup = khrendiki.Setup.parse(seats, deck, [f"{name}={rules[name]}" for name in rules])
    else:
        setup = khrendiki.Setup(
            seats, deck, None if rules is None else _rules(khrendiki.Rules, rules)
        )
    return Table(
        khrendiki_encoding.batch_of(setup),
        lambda game: khrendiki.State(setup, game.tobytes()),
        partial(khrendiki_playouts.play_on, setup),
    )


def _chess(
    variant: str = "v1",
    fen: str | None = None,
    banks: tuple[int, int] = (0, 0),
    rules: RulesGiven = None,
) -> Table:
    start = chess.Position.from_fen(fen or START, banks, variant, _rules(chess.Rules, rules))
    if start.ending:
        raise InvalidError("state-over")
    return Table(
        chess_encoding.batch_of(start.in_play()[0]),
        lambda game: chess.State(start.rules, game.tobytes()),
        partial(chess_playouts.play_on, start),
    )


TABLES: dict[str, Callable[..., Table]] = {
    "khrest": _khrest,
    "khrendiki": _khrendiki,
    "chess": _chess,
}


def _rules(kind: type[R], given: RulesGiven) -> R:
    if given is None or isinstance(given, Mapping):
        return kind.from_json(given or {})
    if not isinstance(given, kind):
        raise InvalidError("rule-form", setting=repr(given), names=list(kind.choices()))
    return given
