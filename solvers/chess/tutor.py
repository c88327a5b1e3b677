"""Stochastic chess as a `Tutor`: each decision's value and reasons, and a game's mistakes.

A reason is a fact that tells two outcomes apart. Each is counted on the board, and only the choice
among them rests on rough worths. A purchase or a bid is taken to go through: if it is outbid, that
is because of these same facts.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from podarki.solvers.budget import Budget
from podarki.solvers.chess.advice import ADVICE_DEPTH, Analysis, advise, analyse
from podarki.solvers.chess.board import KING, PAWN, QUEEN
from podarki.solvers.chess.corrections import is_endgame
from podarki.solvers.chess.engine import WEIGHTS, searcher_for
from podarki.solvers.chess.game import Ending, Position
from podarki.solvers.chess.notation import name_move
from podarki.solvers.chess.reviews import Loss, Review
from podarki.solvers.chess.rules import (
    ACCEPT,
    REFUSE,
    YIELD,
    Action,
    Move,
    Roll,
    Side,
    Square,
    Trade,
)
from podarki.solvers.chess.state import View, view_of
from podarki.solvers.chess.steps import CHANCES
from podarki.solvers.records import Record, record
from podarki.solvers.tutor import OBVIOUS, Decision

LEVEL_LOSSES = WEIGHTS.with_name("levels.json")
"""What each level loses with these weights, as the benchmark wrote it."""

_EVERY_SUM_FOR = 100
_LAST_BIDS_JUDGED = 3

_PIECE_NAMES = ("", "pawn", "knight", "bishop", "rook", "queen")
# In win chance: what it is worth to do each thing with the next roll.
_WORTHS = {
    "win": 0.6,
    "queen": 0.17,
    "promote": 0.15,
    "check": 0.12,
    "escape": 0.12,
    "rook": 0.1,
    "knight": 0.085,
    "bishop": 0.085,
    "move": 0.05,
    "pawn": 0.03,
}
_ENDGAME_PAWN, _WIN_FOR_SALE = 0.1, 0.1
_BANK_POINT = {"v1": 0.004, "v2": 0.008}
# Version 1's bank is worth little once it pays for any move, and version 2's less as it grows.
_USEFUL_BANK = {"v1": 6, "v2": 40}
_AFTER_AN_ANSWER = 0.45
"""What is left of a threat that the other side may answer first."""
_LOST_CHANCE = 0.3
_LEAST_WORTH = 0.01
_MOST_FACTS = 2
# A lesser fact must be worth this share of the greatest, or it explains nothing.
_LEAST_SHARE = 0.2

_Weighed = tuple[float, Record]


def action_values(
    view: View, effort: int = 1, budget: Budget | None = None
) -> Mapping[Action | Trade, float]:
    """Of a bank too large to go through, only some sums are valued. Empty if the budget ran out."""
    budget = budget or Budget()
    if view.phase == "action":
        found = advise(view.position, view.dice, effort, budget=budget)
        return {} if budget.stopped else {choice.action: choice.win for choice in found.choices}
    movers = budget.run(partial(_trade_values, view, budget))
    if budget.stopped:
        return {}
    is_mover = view.seat == view.position.side
    return {trade: win if is_mover else 1 - win for trade, win in movers.items()}


def _trade_values(view: View, budget: Budget) -> dict[Trade, float]:
    """The mover's chance after each word, if both sides go on well."""
    position, mover = view.position, view.position.side
    searcher = searcher_for(ADVICE_DEPTH, position.variant, budget)
    searcher.set_root(position, ADVICE_DEPTH)

    def settled(trade: Trade, speaker: Side = view.seat) -> float:
        return searcher.outcome_value(_settled(view, trade, speaker))

    if view.phase == "answer":
        return {answer: settled(answer) for answer in (REFUSE, ACCEPT)}
    values = {YIELD: settled(YIELD)}
    if view.phase == "offer":
        offers = (Trade("offer", amount) for amount in _sums(0, [position.banks[view.seat]]))
        return values | {offer: max(values[YIELD], settled(offer)) for offer in offers}
    # Backwards from the highest sum, with the best that each side could get by bidding more.
    movers_best, opponents_best = 0.0, 1.0
    ours, theirs = position.banks[mover], position.banks[1 - mover]
    for amount in reversed(_sums(view.standing, position.banks)):
        bid = Trade("bid", amount)
        # The mover bids only to answer a bid.
        may_raise = amount <= ours and theirs > _price(view) and amount > _price(view) + 1
        by_mover = min(settled(bid, mover), opponents_best) if may_raise else 0.0
        by_opponent = max(settled(bid, 1 - mover), movers_best) if amount <= theirs else 1.0
        movers_best, opponents_best = max(movers_best, by_mover), min(opponents_best, by_opponent)
        if amount <= position.banks[view.seat]:
            values[bid] = by_mover if view.seat == mover else by_opponent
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


def _settled(view: View, word: Action | Trade, speaker: Side) -> Roll:
    """The roll, if this word is the last."""
    if isinstance(word, Action):
        return Roll(view.dice, word)
    roll = Roll(view.dice, Action(view.announced, view.phase == "auction"))
    if view.phase != "auction":
        paid = view.standing if word == ACCEPT else word.amount
        return roll._replace(bids=(paid,) if paid else ())
    amount, payer = word.amount or view.standing, speaker ^ (word == YIELD)
    if amount == _price(view):
        return roll
    mover_pays = payer == view.position.side
    return roll._replace(bids=(_price(view) + 1, amount) if mover_pays else (amount,))


def why(view: View, better: Action | Trade, worse: Action | Trade) -> tuple[Record, ...]:
    """One or two facts that favour `better` for the viewer, the weightier first."""
    position, rolls = view.position, (_settled(view, word, view.seat) for word in (better, worse))
    facts = sorted(_facts(position, view.seat, *rolls), key=lambda fact: -fact[0])
    least = max(_LEAST_WORTH, _LEAST_SHARE * facts[0][0]) if facts else 0
    names = {"better": _name(position, better), "worse": _name(position, worse)}
    chosen = [fact for worth, fact in facts[:_MOST_FACTS] if worth >= least]
    named = tuple(record(fact.code, **names, **fact.fields) for fact in chosen)
    return named or (record("no-simple-reason"),)


def _name(position: Position, word: Action | Trade) -> str:
    if isinstance(word, Action) and word.move:
        return "buy " * word.buys + name_move(position, word.move)
    return str(word)


def decisions(review: Review) -> list[Decision]:
    """Each roll's action, and after it the word that lost its bidding, if that has a mark."""
    found = []
    for index, each in enumerate(review.rolls):
        position = review.game.positions[index]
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
    """The roll's words about money, each with its moment."""
    for count, word in enumerate(roll.trades):
        yield view_of(position.during(roll._replace(bids=roll.bids[:count])), position.rules), word


def level_losses(game: View) -> Mapping[int, float]:
    """Each level's mean loss in a real decision of this version, under the usual rules."""
    return dict(enumerate(json.loads(LEVEL_LOSSES.read_bytes())[game.position.variant], 1))


def why_best(position: Position, found: Analysis) -> tuple[Record, ...]:
    """What sets the best action on a roll apart from the best other move that is really worse."""
    best, *others = found.choices
    if not others:
        return (record("chess-only-action"),)
    worse = (one for one in others if one.win <= best.win - OBVIOUS)
    rival = next((one for one in worse if one.action.move != best.action.move), others[0])
    return why(view_of(position.in_play(best.dice), position.rules), best.action, rival.action)


def _facts(position: Position, side: Side, better: Roll, worse: Roll) -> Iterator[_Weighed]:
    good, bad = position.after(better), position.after(worse)
    if good.score == 1 - side != bad.score:
        bought = side == position.side and better.action.buys
        yield 1, record("chess-wins", contested=bought and _can_be_outbid(position, better))
    elif bad.score == side != good.score:
        yield 1, record("chess-loses")
    elif good.ending or bad.ending:
        if good.ending != bad.ending and Ending.BARE_KINGS in (good.ending, bad.ending):
            yield 1, record("chess-draws" if good.ending else "chess-only-draws")
    else:
        worths = _WORTHS | ({"pawn": _ENDGAME_PAWN} if is_endgame(position) else {})
        if side == position.side:
            yield from _gains("chess-gains", better.played, worse.played, worths)
        else:
            yield from _gains("chess-prevents", worse.played, better.played, worths)
        yield from _chances("chess-threat", side, good, bad, worths)
        yield from _chances("chess-danger", 1 - side, bad, good, worths)
        yield _money(side, good, bad)


def _can_be_outbid(position: Position, purchase: Roll) -> bool:
    move, theirs = purchase.action.move, position.banks[1 - position.side]
    return move is not None and theirs >= position.bank and theirs > position.price_of(move)


def _deeds(move: Move | None) -> set[str]:
    if move is None:
        return set()
    taken = {_PIECE_NAMES[move.victim]} if PAWN <= move.victim < KING else set()
    return taken | ({"promote"} if move.promotion == QUEEN else set())


def _gains(
    code: str, move: Move | None, other: Move | None, worths: dict[str, float]
) -> Iterator[_Weighed]:
    """What one move takes or makes, and the other does not."""
    ours, theirs = _deeds(move), _deeds(other)
    for deed in sorted(ours - theirs):
        yield worths[deed] - sum(worths[one] for one in theirs - ours), record(code, deed=deed)


def _chances(
    code: str, side: Side, high: Position, low: Position, worths: dict[str, float]
) -> Iterator[_Weighed]:
    """What more of this side's rolls could do in `high` than in `low`, as the men stand."""
    urgency, lost = (1, set()) if high.side == side else (_AFTER_AN_ANSWER, _lost_men(high))
    high, low = (at if at.side == side else at.moved(None) for at in (high, low))
    many, few = _moves_by_deed(high), _moves_by_deed(low)
    lasting = {deed: [move for move in many[deed] if move.origin not in lost] for deed in many}
    for deed in (deed for deed in many if deed in few):
        more, fewer = round(36 * high.chance_of(many[deed])), round(36 * low.chance_of(few[deed]))
        worth = urgency * worths[deed] * (round(36 * high.chance_of(lasting[deed])) - fewer) / 36
        yield worth, record(code, deed=deed, rolls=more, other_rolls=fewer)
    if set(lasting["win"]) & set(high.for_sale()) and not set(few["win"]) & set(low.for_sale()):
        cheapest = min(many["win"], key=high.price_of)
        certain = not _can_be_outbid(high, Roll((1, 1), Action(cheapest, buys=True)))
        worth = urgency * (1 if certain else _WIN_FOR_SALE)
        yield worth, record(f"{code}-for-sale", price=high.price_of(cheapest))


def _lost_men(position: Position) -> set[Square]:
    """Those that the main line takes on as many rolls as one die gives. They threaten little."""
    taken = defaultdict[Square, float](float)
    for chance, answer in zip(CHANCES, analyse(position, depth=2).choices, strict=True):
        if (move := answer.action.move) and move.victim:
            taken[move.target] += chance
    return {square for square, chance in taken.items() if chance > _LOST_CHANCE}


def _moves_by_deed(position: Position) -> dict[str, list[Move]]:
    """A deed that has no meaning here is left out, such as a check to a king who is in one."""
    side, found = position.side, {deed: list[Move]() for deed in _WORTHS}
    for move in position.legal_moves():
        after, deeds = position.moved(move), _deeds(move) | {"move"}
        if after.score == 1 - side:
            deeds.add("win")
        if not after.in_check(side):
            deeds.add("escape")
        if after.in_check(1 - side):
            takers = (reply for reply in after.legal_moves() if reply.target == move.target)
            deeds |= set() if any(reply.victim for reply in takers) else {"check"}
        for deed in deeds:
            found[deed].append(move)
    del found["move" if position.in_check() else "escape"]
    if position.in_check(1 - side):
        del found["check"]
    return found


def _money(side: Side, good: Position, bad: Position) -> _Weighed:
    more, less, useful = good.banks[side], bad.banks[side], _USEFUL_BANK[good.variant]
    if good.v2:
        points = (more - less) * useful / max(useful, less)
    else:
        points = (min(more, useful) - min(less, useful)) * (good.rules.bank == "extends")
    return _BANK_POINT[good.variant] * points, record("chess-bank", bank=more, other_bank=less)
