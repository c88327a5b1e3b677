"""Stochastic chess as a `Tutor`: each decision's value and reasons, and a game's mistakes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from podarki.solvers.budget import Budget
from podarki.solvers.chess.advice import ADVICE_DEPTH, advise
from podarki.solvers.chess.engine import WEIGHTS
from podarki.solvers.chess.players import searcher_for
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.reasons import Option, reasons
from podarki.solvers.chess.reviews import Loss, Review
from podarki.solvers.chess.rules import ACCEPT, REFUSE, YIELD, Action, Roll, Trade
from podarki.solvers.chess.state import View, view_of
from podarki.solvers.records import Record
from podarki.solvers.tutor import Decision

LEVEL_LOSSES = WEIGHTS.with_name("levels.json")
"""What each level loses with these weights, as the benchmark wrote it."""

_EVERY_SUM_FOR = 100
_LAST_BIDS_JUDGED = 3


def action_values(
    view: View, effort: int = 1, budget: Budget | None = None
) -> Mapping[Action | Trade, float]:
    """Of a bank too large to go through, only some sums are valued. Empty if the budget ran out."""
    budget = budget or Budget()
    if view.phase == "action":
        found = advise(view.position, view.dice, effort, budget=budget)
        return {} if budget.stopped else {choice.action: choice.win for choice in found.choices}
    (movers,) = budget.watch([partial(_trade_values, view, budget)])
    if budget.stopped:
        return {}
    is_mover = view.seat == view.position.side
    return {trade: win if is_mover else 1 - win for trade, win in movers.items()}


def _trade_values(view: View, budget: Budget) -> dict[Trade, float]:
    """The mover's chance after each word, if both sides go on well."""
    position, standing = view.position, view.standing
    searcher = searcher_for([ADVICE_DEPTH], position.variant, budget)
    searcher.set_root(position, ADVICE_DEPTH)

    def settled(trade: Trade, by_mover: bool = view.seat == position.side) -> float:
        return searcher.outcome_value(_settled(view, trade, by_mover))

    if view.phase == "answer":
        return {answer: settled(answer) for answer in (REFUSE, ACCEPT)}
    values = {YIELD: settled(YIELD)}
    if view.phase == "offer":
        offers = (Trade("offer", amount) for amount in _sums(0, [position.banks[view.seat]]))
        return values | {offer: max(values[YIELD], settled(offer)) for offer in offers}
    # Backwards from the highest sum, with the best that each side could get by bidding more.
    movers_best, opponents_best = 0.0, 1.0
    ours, theirs = position.bank, position.banks[1 - position.side]
    for amount in reversed(_sums(standing, position.banks)):
        bid = Trade("bid", amount)
        # The mover bids only to answer a bid.
        may_raise = amount <= ours and theirs > _price(view) and amount > _price(view) + 1
        by_mover = min(settled(bid, True), opponents_best) if may_raise else 0.0
        by_opponent = max(settled(bid, False), movers_best) if amount <= theirs else 1.0
        movers_best, opponents_best = max(movers_best, by_mover), min(opponents_best, by_opponent)
        if amount <= position.banks[view.seat]:
            values[bid] = by_mover if view.seat == position.side else by_opponent
    # Of equally good bids, the lowest comes first.
    return dict(sorted(values.items(), key=lambda valued: valued[0].amount))


def _sums(standing: int, banks: Sequence[int]) -> list[int]:
    """Each of the first, then a few in a hundred apart, and those that empty or outbid a bank."""
    amounts, amount = {*banks, min(banks) + 1}, standing
    while amount < max(banks):
        amount += 1 if amount - standing < _EVERY_SUM_FOR else amount // 25
        amounts.add(amount)
    return sorted(amount for amount in amounts if standing < amount <= max(banks))


def _price(view: View) -> int:
    return view.position.price_of(view.announced) if view.announced else 0


def _settled(view: View, trade: Trade, by_mover: bool) -> Roll:
    """The roll, if this word is the last."""
    roll = Roll(view.dice, Action(view.announced, view.phase == "auction"))
    if view.phase != "auction":
        paid = view.standing if trade == ACCEPT else trade.amount
        return roll._replace(bids=(paid,) if paid else ())
    amount, mover_pays = trade.amount or view.standing, by_mover != (trade == YIELD)
    if amount == _price(view):
        return roll
    return roll._replace(bids=(_price(view) + 1, amount) if mover_pays else (amount,))


def why(view: View, better: Action | Trade, worse: Action | Trade) -> tuple[Record, ...]:
    def option(decision: Action | Trade) -> Option:
        if isinstance(decision, Action):
            return Option.of(view.position, view.dice, decision)
        return Option(str(decision), _settled(view, decision, view.seat == view.position.side))

    return reasons(view.position, view.seat, option(better), option(worse))


def decisions(review: Review) -> list[Decision]:
    """Each roll's action, and after it the word that lost its bidding, if that has a mark."""
    found = []
    for index, (position, each) in enumerate(
        zip(review.game.positions, review.rolls, strict=False)
    ):
        view = view_of(position.in_play(each.roll.dice), position.rules)
        played, loss = each.roll.action, each.loss
        facts = why(view, each.best, played) if loss.mark else ()
        found.append(Decision(index, view, played, each.best, loss.amount, each.real, facts))
        if each.bidding_loss and each.bidding_loss.mark:
            found += _bidding_mistake(index, position, each.roll, each.bidding_loss)
    return found


def _bidding_mistake(index: int, position: Position, roll: Roll, loss: Loss) -> list[Decision]:
    """The costliest of that side's last words; none if he never had a better one."""
    found, most = [], 0.0
    words = [word for word in _words(position, roll) if word[0].seat == loss.side]
    for view, played in words[-_LAST_BIDS_JUDGED:]:
        values = action_values(view)
        best = max(values, key=values.__getitem__)
        nearest = min(values, key=lambda one: _apart(one, played))
        if (lost := values[best] - values[nearest]) > most:
            facts = why(view, best, played)
            found, most = [Decision(index, view, played, best, loss.amount, True, facts)], lost
    return found


def _apart(valued: Action | Trade, played: Trade) -> tuple[bool, int]:
    assert isinstance(valued, Trade)
    return valued.verb != played.verb, abs(valued.amount - played.amount)


def _words(position: Position, roll: Roll) -> Iterator[tuple[View, Trade]]:
    """The roll's bids and its yielding, or its offer and the answer, each with its moment."""
    verb, last = ("bid", YIELD) if roll.action.buys else ("offer", ACCEPT)
    for count, word in enumerate([*(Trade(verb, amount) for amount in roll.bids), last]):
        yield view_of(position.during(roll._replace(bids=roll.bids[:count])), position.rules), word


def level_losses(game: View) -> Mapping[int, float]:
    """Each level's mean loss in a real decision of this version, under the usual rules."""
    return dict(enumerate(json.loads(LEVEL_LOSSES.read_bytes())[game.position.variant], 1))
