"""Writes out the proof of a loss as a set that no move leaves. `checker` has the format."""

from typing import Any

from podarki.solvers.budget import Budget
from podarki.solvers.cards import RANKS, SUITS, card_name, rank_of
from podarki.solvers.khrest.board import PLACES, stacks_by_number
from podarki.solvers.khrest.checker import FORMAT, VERSION
from podarki.solvers.khrest.exact.bfs import what_ran_out
from podarki.solvers.khrest.exact.graph import FIRST_LABEL, explore, most_nodes
from podarki.solvers.khrest.exact.prover import projected
from podarki.solvers.khrest.exact.symbolic import UNLIMITED, Space, SymbolicSearch
from podarki.solvers.khrest.notation import position_line
from podarki.solvers.khrest.rules import Position
from podarki.solvers.khrest.solver import DEFAULT_SECONDS, Answer
from podarki.solvers.records import InvalidError

MOST_LISTED = 1_000_000
"""Positions, where wild aces allow no diagram: some 100 MB, and minutes to check."""


def _diagram(position: Position, budget: Budget) -> dict[str, list[dict[str, int]]]:
    search = SymbolicSearch(position, Space(position.rules.sides, budget))
    search.space.allow(UNLIMITED)
    while not search.lost:
        if not search.advance():
            reason = search.space.limit_reached or what_ran_out(position, budget)
            raise InvalidError("certificate-stopped", reason=reason.as_json())
    names = [
        ",".join("".join(SUITS[suit] for suit in run) for run in runs)
        for runs in stacks_by_number()
    ]
    ranks = sorted({rank_of(card) for card in position.cards})
    return {
        RANKS[rank]: [{names[each]: child for each, child in node} for node in nodes]
        for rank, nodes in zip(ranks, search.space.nodes(search.closed), strict=True)
    }


def _listed(position: Position, count: int, budget: Budget) -> list[str]:
    if count >= (most := min(MOST_LISTED, most_nodes(position, budget))):
        raise InvalidError("certificate-too-large", positions=count, most=most)
    signs = [*(f"{card_name(card)} " for card in range(FIRST_LABEL)), "", *[","] * PLACES]
    layouts = explore(position, count + 1, budget).layouts
    lines = ("".join(signs[sign] for sign in row.tolist()).rpartition(",")[0] for row in layouts)
    return [line.replace(" ,", ",").strip() for line in lines]


def certificate(answer: Answer, *, budget: Budget | None = None) -> dict[str, Any]:
    """For an unsolvable position, as JSON. The default budget is a minute and 1 GB.

    Raises `PodarkiError` if that ends first, or if the proof is too large to write.
    """
    if answer.verdict != "unsolvable" or answer.proof is None:
        raise ValueError("only an unsolvable position has a certificate")
    position, group = answer.position, answer.proof.fields["group"]
    limits, rules = budget or Budget(seconds=DEFAULT_SECONDS), position.rules
    text = position_line(position)
    header = {"format": FORMAT, "version": VERSION, "position": text, "rules": rules.as_json()}
    if group is None and rules.aces == "wild":
        return {**header, "positions": _listed(position, answer.proof.fields["positions"], limits)}
    lost = projected(position, RANKS.index(group["lowest_rank"])) if group else position
    return {**header, "diagram": limits.run(lambda: _diagram(lost, limits))}
