"""Why one action is better than another: facts that a player could check at the table.

Every fact is computed from the `Position`, so it rests on nothing that the player cannot see. It
tells of the better action first; its fields that begin with `other` are about the worse one.
"""

from collections.abc import Iterator
from typing import NamedTuple

from podarki.solvers.budget import Budget
from podarki.solvers.cards import JOKERS, SUITS, Card, card_names, rank_of, suit_of
from podarki.solvers.khrendiki.encoding import play_checked
from podarki.solvers.khrendiki.lookups import LINES, NO_CARD, PARTNERS, THIRDS
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.position import Position
from podarki.solvers.khrendiki.rollouts import OptionRollouts
from podarki.solvers.khrendiki.rules import CELLS, COURTS, Action, score
from podarki.solvers.khrendiki.state import Deal
from podarki.solvers.records import Record, record

_MOST_FACTS = 2
_LEAST_WEIGHT = 3
_LEAST_SHARE = 0.25
"""Of the first fact's weight, for a second one to be worth telling."""
_DECISIVE = 1000
_LINE_POINTS = 30
"""About what a line or a beat is worth."""


class _Fact(NamedTuple):
    weight: float
    """Roughly in points. It only picks the facts that are told."""
    told: Record


class _Capture(NamedTuple):
    points: int = 0
    cards: tuple[Card, ...] = ()


class _Aftermath:
    """What the player can tell of the table after his action. A flipped card stays unknown."""

    def __init__(self, position: Position, action: Action) -> None:
        self.position, self.action = position, action
        self.packed = play_checked(position.as_struct(), action)
        before = Deal.at(position)
        after = before if action.verb == "flip" else before.play(action)
        self.showing = {at: card for at, card in enumerate(after.field) if isinstance(card, int)}
        self.face_down = [at for at, cell in enumerate(after.field) if cell == "?"]
        self.taken = tuple(sorted(set(position.face_up) - set(self.showing.values())))
        self.unseen = set(position.setup.cards).difference(position.face_up, *position.hands)
        self.ends_deal = after.over
        # `Deal.at` only guesses the card that is drawn, so that counts for nothing.
        self.next_seat = 1 if action.verb == "draw" else after.seat
        self.points = after.points(0, self.hand(0))
        self.gain = self.points - before.scores[0]

    def hand(self, seat: int) -> tuple[Card, ...]:
        return self.position.hands[seat] + (() if seat else self.taken)

    @property
    def opener(self) -> int:
        """Who acts when the field is open, if all flip in turn and turn up no line or joker."""
        return (self.next_seat + len(self.face_down)) % self.position.setup.seats

    def lines_made(self, cell: int, card: Card) -> set[int]:
        """The other cells of the lines that the card would make on this cell."""
        return {
            at
            for pair in PARTNERS[cell].tolist()
            if THIRDS[tuple(self.showing.get(at, NO_CARD) for at in pair)] >> card & 1
            for at in pair
        }

    def capture(self, seat: int, cells: set[int], *more: Card) -> _Capture:
        cards = tuple(sorted([self.showing[at] for at in cells if at in self.showing] + [*more]))
        hand, rules = self.hand(seat), self.position.setup.rules
        return _Capture(score(hand + cards, rules).points - score(hand, rules).points, cards)

    @property
    def standing(self) -> set[int]:
        return {at for cell, card in self.showing.items() for at in self.lines_made(cell, card)}

    def best_beat(self, seat: int) -> _Capture:
        """With a known card, by what the cards that show would add to the known hand."""
        beats = [
            self.capture(seat, {cell, *cells})
            for cell in (*self.showing, *self.face_down)
            for card in self.hand(seat)
            if (cells := self.lines_made(cell, card))
        ]
        return max([_Capture(), *beats])  # A fourth card may lower a score, and nobody must beat.

    def outs(self, cell: int) -> dict[Card, _Capture]:
        """The unseen cards that would make a line on the cell, with what each would bring me."""
        made = ((card, self.lines_made(cell, card)) for card in sorted(self.unseen))
        return {card: self.capture(0, cells, card) for card, cells in made if cells}


def _count(cards: tuple[Card, ...], rank: int) -> int:
    return sum(rank_of(card) == rank for card in cards)


def _ending(better: _Aftermath, worse: _Aftermath, match: Match | None) -> Iterator[_Fact]:
    solved = OptionRollouts(
        better.position, match, [better.packed, worse.packed], ["shrewd"] * 2, 0
    )
    (ends,) = solved.run(range(1), Budget())
    mine, other_mine = ends["my_score"].tolist()
    theirs, other_theirs = ends["rival_score"].tolist()
    if mine - theirs > other_mine - other_theirs or (match and mine > other_mine):
        scores = {"scores": [mine, theirs], "other_scores": [other_mine, other_theirs]}
        yield _Fact(_DECISIVE, record("khrendiki-ending", **scores))


def _takings(better: _Aftermath, worse: _Aftermath, match: Match | None) -> Iterator[_Fact]:
    position = better.position
    climbing = match is not None and match.totals[0] == position.setup.foot
    if climbing and better.points >= position.setup.mountain > worse.points:
        yield _Fact(2 * _LINE_POINTS, record("khrendiki-climbs", points=better.points))
    if better.gain > worse.gain:
        old = [
            item.set for hand in (position.hands[0], worse.hand(0)) for item in score(hand).items
        ]
        sets = [item.set for item in score(better.hand(0)).items if item.set not in (*old, None)]
        points = {"points": better.gain, "other_points": worse.gain}
        told = record("khrendiki-takes-more", cards=card_names(better.taken), sets=sets, **points)
        yield _Fact(better.gain - worse.gain, told)
    elif better.action.verb == "draw" and not worse.taken:
        yield _Fact(_LEAST_WEIGHT, record("khrendiki-draws"))


def _races(better: _Aftermath, worse: _Aftermath) -> Iterator[_Fact]:
    """For the jacks, queens and kings of which the better action takes more."""
    position, rules = better.position, better.position.setup.rules
    for rank in COURTS:
        more = _count(better.taken, rank) - _count(worse.taken, rank)
        if more <= 0:
            continue
        cards = card_names([card for card in better.taken if rank_of(card) == rank])
        by_count = [score(range(4 * rank, 4 * rank + count), rules).points for count in range(5)]
        mine, free = _count(better.hand(0), rank), 4 - sum(_count(h, rank) for h in position.hands)
        theirs = max(_count(hand, rank) for hand in position.hands[1:])
        # The most that a rival could still collect, after each action.
        reach, other_reach = (theirs + free - _count(one.taken, rank) for one in (better, worse))
        denied = max(by_count[: other_reach + 1]) - max(by_count[: reach + 1])
        if theirs and other_reach >= 3 and rules.multiplier(other_reach) > 1 and denied > 0:
            fields = {"cards": cards, "holds": theirs, "denied": max(3, reach + 1)}
            yield _Fact(denied / 2 ** (other_reach - theirs), record("khrendiki-denies", **fields))
        left = free - len(cards)
        if mine < 3 <= mine + left and rules.triad > 1:
            told = record("khrendiki-collects", cards=cards, holds=mine, left=left)
            yield _Fact(by_count[3] * more * mine / 5, told)


def _leavings(better: _Aftermath, worse: _Aftermath) -> Iterator[_Fact]:
    if worse.standing and worse.next_seat and not better.standing:
        line = worse.capture(1, worse.standing)
        told = record(
            "khrendiki-leaves-line", other_cards=card_names(line.cards), other_points=line.points
        )
        yield _Fact(line.points, told)
    if better.standing or worse.standing or better.ends_deal or worse.ends_deal:
        return
    beat, other = better.best_beat(better.opener), worse.best_beat(worse.opener)
    if worse.opener and not better.opener and better.face_down:
        yield _Fact(_LINE_POINTS, record("khrendiki-keeps-turn"))
    if worse.opener and other.points > 0:
        left = beat.points if better.opener else None
        fields = {
            "points": left,
            "other_cards": card_names(other.cards),
            "other_points": other.points,
        }
        yield _Fact(0.7 * (other.points - (left or 0)), record("khrendiki-leaves-beat", **fields))
    if not better.opener and beat.points > 0:
        kept = None if worse.opener else other.points
        fields = {"cards": card_names(beat.cards), "points": beat.points, "other_points": kept}
        yield _Fact(0.7 * (beat.points - (kept or 0)), record("khrendiki-keeps-beat", **fields))


def _prospects(better: _Aftermath, worse: _Aftermath) -> Iterator[_Fact]:
    """Of two captures: the flip that follows each, and the suits to beat with."""
    outs, other = (
        max((len(one.outs(cell)) for cell in one.face_down), default=0) for one in (better, worse)
    )
    if outs > other and better.taken and worse.taken:
        fields = {"outs": outs, "other_outs": other, "unseen": len(better.unseen)}
        weight = _LINE_POINTS * (outs - other) / len(better.unseen)
        yield _Fact(weight, record("khrendiki-next-flip", **fields))
    suits, other_suits = (
        len(SUITS) if set(JOKERS) & set(hand) else len({suit_of(card) for card in hand})
        for hand in (better.hand(0), worse.hand(0))
    )
    if suits > other_suits and worse.action.verb != "draw":
        told = record("khrendiki-more-suits", suits=suits, other_suits=other_suits)
        yield _Fact(2 * _LEAST_WEIGHT * (suits - other_suits), told)


def _lines_set_up(table: _Aftermath, cell: int) -> int:
    others = ([at for at in line if at != cell] for line in LINES if cell in line)
    return sum(
        any(at in table.showing for at in pair) and any(at in table.face_down for at in pair)
        for pair in others
    )


def _flips(table: _Aftermath, cell: int, other_cell: int) -> Iterator[_Fact]:
    """A flip's facts are small, so they are weighed over all the unseen cards together."""
    outs, other = table.outs(cell), table.outs(other_cell)
    total, other_total = (sum(line.points for line in each.values()) for each in (outs, other))
    if len(outs) > len(other):
        fields = {"outs": len(outs), "other_outs": len(other), "unseen": len(table.unseen)}
        weight = _LINE_POINTS * (len(outs) - len(other))
        yield _Fact(weight, record("khrendiki-more-outs", **fields))
    if outs and other:
        mean, other_mean = round(total / len(outs)), round(other_total / len(other))
        told = record("khrendiki-dearer-line", points=mean, other_points=other_mean)
        yield _Fact((mean - other_mean) * len(outs), told)
    if outs:
        lines, other_lines = (
            [table.capture(1, table.lines_made(at, card), card).points for card in each]
            for at, each in ((cell, outs), (other_cell, other))
        )
        if sum(lines) > total and max(lines) > max(other_lines, default=0):
            told = record("khrendiki-rivals-line", points=max(lines))
            yield _Fact(sum(lines) - total, told)
    set_up, other_set_up = _lines_set_up(table, cell), _lines_set_up(table, other_cell)
    told = record("khrendiki-sets-up", lines=set_up, other_lines=other_set_up)
    yield _Fact(_LINE_POINTS * (other_set_up - set_up), told)


def _facts(better: _Aftermath, worse: _Aftermath, match: Match | None) -> Iterator[_Fact]:
    cell, other_cell = (
        one.action.cell - 1 if one.action.verb == "flip" and one.action.cell else CELLS
        for one in (better, worse)
    )
    if better.position.is_endgame:
        yield from _ending(better, worse, match)
    if cell < CELLS and other_cell < CELLS:
        yield from _flips(better, cell, other_cell)
        return
    yield from _takings(better, worse, match)
    yield from _races(better, worse)
    if cell == other_cell:
        yield from _leavings(better, worse)
        yield from _prospects(better, worse)
    elif cell < CELLS and (outs := len(better.outs(cell))):
        told = record("khrendiki-outs", outs=outs, unseen=len(better.unseen))
        yield _Fact(_LINE_POINTS * outs / len(better.unseen), told)


def all_facts(
    position: Position, better: Action, worse: Action, match: Match | None = None
) -> list[_Fact]:
    """Those that favour `better`, the weightiest first. In the match too, the player is seat 0."""
    facts = _facts(_Aftermath(position, better), _Aftermath(position, worse), match)
    weighty = (fact for fact in facts if fact.weight >= _LEAST_WEIGHT)
    return sorted(weighty, key=lambda fact: -fact.weight)


def reasons(
    position: Position, better: Action, worse: Action, match: Match | None = None
) -> tuple[Record, ...]:
    facts = all_facts(position, better, worse, match)[:_MOST_FACTS]
    chief = (fact.told for fact in facts if fact.weight >= _LEAST_SHARE * facts[0].weight)
    return tuple(chief) or (record("no-simple-reason"),)
