"""Each game's arguments, turned into what single and batched environments both need."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from podarki.solvers.house_rules import HouseRules
from podarki.solvers.interface import State
from podarki.solvers.kernels.batched import Batch
from podarki.solvers.records import InvalidError

R = TypeVar("R", bound=HouseRules)
RulesGiven = HouseRules | Mapping[str, str | int] | None


class Table(NamedTuple):
    name: str
    batch: Batch
    new_game: Callable[[int, int], State[Any]]
    """From a seed and an index."""
    max_moves: int = 0
    """Of Khrest."""


def khrest_table(
    deck: int | str = 36, rules: RulesGiven = None, max_moves: int | None = None
) -> Table:
    import numpy as np

    from podarki.solvers import khrest
    from podarki.solvers.khrest.board import board_of
    from podarki.solvers.khrest.state import usual_max_moves
    from podarki.solvers.khrest.steps import batch_of

    cards, house = khrest.read_deck(str(deck)), _rules(khrest.Rules, rules) or khrest.Rules()
    start = khrest.Position.of(cards, rules=house)
    limit = usual_max_moves(len(cards)) if max_moves is None else max_moves
    khrest.new_game(start, limit)  # Refuses a wrong limit.

    def new_game(seed: int, index: int) -> State[Any]:
        order = np.random.default_rng([seed, index]).permutation(cards).tolist()
        return khrest.new_game(khrest.Position.of(order, rules=house), limit)

    return Table("khrest", batch_of(board_of(start), limit), new_game, limit)


def khrendiki_table(seats: int = 2, deck: int = 36, rules: RulesGiven = None) -> Table:
    from podarki.solvers import khrendiki
    from podarki.solvers.khrendiki.encoding import batch_of

    if isinstance(rules, Mapping):
        setup = khrendiki.Setup.parse(seats, deck, [f"{name}={rules[name]}" for name in rules])
    else:
        setup = khrendiki.Setup(seats, deck, _rules(khrendiki.Rules, rules))
    return Table(
        "khrendiki", batch_of(setup), lambda seed, index: khrendiki.new_game(setup, seed, index)
    )


def chess_table(
    variant: str = "v1",
    fen: str | None = None,
    banks: tuple[int, int] = (0, 0),
    rules: RulesGiven = None,
) -> Table:
    from podarki.solvers import chess
    from podarki.solvers.chess.encoding import batch_of
    from podarki.solvers.chess.fen import START

    house = _rules(chess.Rules, rules) or chess.Rules()
    start = chess.Position.from_fen(fen or START, banks, variant, house)
    if start.ending:
        raise InvalidError("state-over")
    return Table(
        "chess",
        batch_of(start.in_play()[0]),
        lambda seed, index: chess.new_game(start, seed, index),
    )


TABLES: dict[str, Callable[..., Table]] = {
    "khrest": khrest_table,
    "khrendiki": khrendiki_table,
    "chess": chess_table,
}


def _rules(kind: type[R], given: RulesGiven) -> R | None:
    if given is None or isinstance(given, kind):
        return given
    if not isinstance(given, Mapping):
        raise InvalidError("rule-form", setting=repr(given), names=list(kind.choices()))
    return kind.from_json(given)
