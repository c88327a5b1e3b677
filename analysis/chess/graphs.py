"""The graph of a chess search: its rolls, their chances, the actions and the engine's values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from podarki.analysis.graphs import Edge, Node, ValueGraph
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Position, Roll, analyse
from podarki.solvers.chess.engine import Searcher, fitted_networks, new_table
from podarki.solvers.chess.rules import SIDE_NAMES, Dice, Side, write_fen
from podarki.solvers.chess.steps import CHANCES, ROLLS
from podarki.solvers.records import PodarkiError

# Many nodes differ only in their dice or their banks.
_fen_of = lru_cache(maxsize=4096)(write_fen)


def search_graph(
    position: Position,
    dice: Dice | None = None,
    *,
    depth: int = 3,
    max_nodes: int = 100_000,
    budget: Budget | None = None,
) -> ValueGraph:
    """The tree of `analyse` without its pruning. Equal positions at one depth are one node."""
    budget = budget or Budget()
    found = analyse(position, dice, depth=depth, budget=budget)
    if found.depth < depth and not position.ending:
        raise PodarkiError("graph-stopped")
    searcher = Searcher(budget)
    searcher.prepare(fitted_networks(position.variant), new_table(depth, budget.memory_mb))
    search, value = _Search(position.side, searcher), found.win
    if dice is None or position.ending:
        start = search.before_roll(position, depth, value, is_start=True)
    else:
        start = search.after_roll(position, dice, depth, value)
    about = {"kind": "chess.graph", "exact": False, **position.as_json()}
    about |= {"dice": dice and list(dice), "depth": depth, "rules": position.rules.as_json()}
    return budget.run(partial(ValueGraph.explore, start, max_nodes, budget, about))


def _text(position: Position, *more: str) -> str:
    return "; ".join([_fen_of(position.board), "banks {},{}".format(*position.banks), *more])


def _dice_text(dice: Dice) -> str:
    return f"{max(dice)},{min(dice)}"


@dataclass(frozen=True)
class _Search:
    side: Side
    """Whose values the graph shows."""
    searcher: Searcher

    def value_of(self, position: Position, win: float) -> float:
        """From the value for the side to move."""
        return win if position.side == self.side else 1 - win

    def before_roll(
        self, position: Position, depth: int, value: float, is_start: bool = False
    ) -> Node:
        text, player = partial(_text, position), SIDE_NAMES[position.side]
        if position.score is not None:
            score = 1 - position.score if self.side else position.score
            return Node(position, "end", "", {"value": score}, text)
        # The search values the last roll as a whole, and does not play it out.
        if depth <= 1 and not is_start:
            return Node((position, depth), "estimate", player, {"value": value}, text)
        rolls = partial(self._rolls, position, depth)
        return Node((position, depth), "chance", player, {"value": value}, text, rolls)

    def after_roll(self, position: Position, dice: Dice, depth: int, value: float) -> Node:
        text = partial(_text, position, f"dice {_dice_text(dice)}")
        player, actions = SIDE_NAMES[position.side], partial(self._actions, position, dice, depth)
        return Node((position, dice, depth), "decision", player, {"value": value}, text, actions)

    def _rolls(self, position: Position, depth: int) -> Iterator[Edge]:
        self.searcher.set_root(position, depth)
        wins = [self.searcher.best(dice)[1] for dice in ROLLS]
        for dice, chance, win in zip(ROLLS, CHANCES, wins, strict=True):
            node = self.after_roll(position, dice, depth, self.value_of(position, win))
            yield Edge(_dice_text(dice), node, float(chance))

    def _actions(self, position: Position, dice: Dice, depth: int) -> Iterator[Edge]:
        self.searcher.set_root(position, depth)
        wins = {each: self.searcher.action_value(each, dice) for each in position.actions(dice)}
        best = max(wins.values())
        for action in sorted(wins, key=wins.__getitem__, reverse=True):
            value = self.value_of(position, wins[action])
            if action.buys and self.searcher.limit(action, dice, by_buyer=False) is not None:
                text = partial(_text, position, f"auction for {action.move}")
                key, bidder = (position, dice, action, depth), SIDE_NAMES[1 - position.side]
                node = Node(key, "estimate", bidder, {"value": value}, text)
            else:
                node = self.before_roll(position.after(Roll(dice, action)), depth - 1, value)
            yield Edge(str(action), node, best=wins[action] == best)
