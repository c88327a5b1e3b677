"""The graph of a chess search: its rolls, their chances, the actions and the engine's values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from podarki.analysis.value_graphs import Edge, Node, ValueGraph
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Analysis, Choice, Position, Roll, analyse
from podarki.solvers.chess.engine import check_depth
from podarki.solvers.chess.rules import SIDE_NAMES, Dice, Side
from podarki.solvers.records import PodarkiError


def search_graph(
    position: Position,
    dice: Dice | None = None,
    *,
    depth: int = 3,
    max_nodes: int = 100_000,
    budget: Budget | None = None,
) -> ValueGraph:
    """The tree of `analyse` without its pruning. Equal positions at one depth are one node."""
    check_depth(depth)
    search = _Search(position.side, budget or Budget())
    win = search.analysis(position, dice, depth).win
    value = search.value_of(position, win)
    if dice is None or position.ending:
        start = search.before_roll(position, depth, value, is_start=True)
    else:
        start = search.after_roll(position, dice, depth, value)
    about = {"kind": "chess.graph", "exact": False, **position.as_json()}
    about |= {"dice": dice and list(dice), "depth": depth, "rules": position.rules.as_json()}
    return ValueGraph.explore(start, max_nodes, search.budget, about)


def _text(position: Position, *more: str) -> str:
    return "; ".join([position.fen, "banks {},{}".format(*position.banks), *more])


def _dice_text(dice: Dice) -> str:
    return f"{max(dice)},{min(dice)}"


@dataclass(frozen=True)
class _Search:
    side: Side
    """Whose values the graph shows."""
    budget: Budget

    def analysis(self, position: Position, dice: Dice | None, depth: int) -> Analysis:
        found = analyse(position, dice, depth=depth, budget=self.budget)
        if found.depth < depth and not position.ending:
            raise PodarkiError("graph-stopped")
        return found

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
        for choice in self.analysis(position, None, depth).choices:
            dice, value = choice.dice, self.value_of(position, choice.win)
            chance = (1 if dice[0] == dice[1] else 2) / 36
            yield Edge(_dice_text(dice), self.after_roll(position, dice, depth, value), chance)

    def _actions(self, position: Position, dice: Dice, depth: int) -> Iterator[Edge]:
        choices = self.analysis(position, dice, depth).choices
        for choice in choices:
            best = choice.win == choices[0].win
            yield Edge(str(choice.action), self._after_action(position, choice, depth), best=best)

    def _after_action(self, position: Position, choice: Choice, depth: int) -> Node:
        value = self.value_of(position, choice.win)
        if choice.opponent_limit is None:
            after = position.after(Roll(choice.dice, choice.action))
            return self.before_roll(after, depth - 1, value)
        text = partial(_text, position, f"auction for {choice.action.move}")
        key = (position, choice.dice, choice.action, depth)
        return Node(key, "estimate", SIDE_NAMES[1 - position.side], {"value": value}, text)
