"""Why one decision is better than another: the facts that tell their outcomes apart.

Each fact is counted on the board. Only the choice among them rests on rough worths. A purchase or
a bid is taken to go through: if it is outbid, that is because of these same facts.
"""

from collections.abc import Iterator
from typing import NamedTuple

from podarki.solvers.chess.board import KING, PAWN, QUEEN
from podarki.solvers.chess.errors import kind_of
from podarki.solvers.chess.position import Ending, Position
from podarki.solvers.chess.rules import Action, Dice, Move, Roll, Side
from podarki.solvers.chess.san import write_san
from podarki.solvers.records import Record, record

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
_LEAST_WORTH = 0.01
_MOST_FACTS = 2
# A lesser fact must be worth this share of the greatest, or it explains nothing.
_LEAST_SHARE = 0.2

_Weighed = tuple[float, Record]


class Option(NamedTuple):
    """A decision by its name, and the roll as it is then settled."""

    name: str
    roll: Roll

    @classmethod
    def of(cls, position: Position, dice: Dice, action: Action) -> "Option":
        san = write_san(position, action.move) if action.move else "pass"
        if position.in_check(1 - position.side):  # The attack is not this move's doing.
            san = san.removesuffix("+")
        return cls("buy " * action.buys + san, Roll(dice, action))


def reasons(position: Position, side: Side, better: Option, worse: Option) -> tuple[Record, ...]:
    """One or two facts that favour `better` for this side, the weightier first."""
    facts = sorted(_facts(position, side, better.roll, worse.roll), key=lambda fact: -fact[0])
    least = max(_LEAST_WORTH, _LEAST_SHARE * facts[0][0]) if facts else 0
    named = tuple(
        record(fact.code, better=better.name, worse=worse.name, **fact.fields)
        for worth, fact in facts[:_MOST_FACTS]
        if worth >= least
    )
    return named or (record("no-simple-reason"),)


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
        worths = _WORTHS | ({"pawn": _ENDGAME_PAWN} if kind_of(position) == "endgame" else {})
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
    urgency = 1 if high.side == side else _AFTER_AN_ANSWER
    high, low = (at if at.side == side else at.moved(None) for at in (high, low))
    many, few = _moves_by_deed(high), _moves_by_deed(low)
    for deed in (deed for deed in many if deed in few):
        more, fewer = round(36 * high.chance_of(many[deed])), round(36 * low.chance_of(few[deed]))
        worth = urgency * worths[deed] * (more - fewer) / 36
        yield worth, record(code, deed=deed, rolls=more, other_rolls=fewer)
    if set(many["win"]) & set(high.for_sale()) and not set(few["win"]) & set(low.for_sale()):
        cheapest = min(many["win"], key=high.price_of)
        certain = not _can_be_outbid(high, Roll((1, 1), Action(cheapest, buys=True)))
        worth = urgency * (1 if certain else _WIN_FOR_SALE)
        yield worth, record(f"{code}-for-sale", price=high.price_of(cheapest))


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
