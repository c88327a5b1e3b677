"""The plain rules of Khrest, on which every solution is replayed before it is shown.

place   one of the four sides, or the centre
pile    the face-up cards of a place, bottom card first
stock   the face-down cards under the centre's pile, next card first
home    the side where a suit must end: its number is the suit's number
step    a move by its side and direction alone, since the card is whichever lies on top: 0 to 3 lay
        the centre's card on that side, and 4 to 7 lift that side's card to the centre
plan    moves as the searches make them: a step in each byte
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import index
from typing import NamedTuple, Self

from podarki.solvers.cards import ACE, JOKERS, SUITS, Card, card_name, card_names, rank_of, suit_of
from podarki.solvers.house_rules import HouseRules, house_rule
from podarki.solvers.records import IllegalError, InvalidError, Record, record

Place = int
Pile = tuple[Card, ...]
Plan = bytes

NORTH, EAST, SOUTH, WEST, CENTRE = range(5)
PLACE_NAMES = "NESWC"
LIFT = 4


@dataclass(frozen=True)
class Rules(HouseRules):
    aces: str = house_rule("strict", "wild")
    sides: int = house_rule(4, 3, 2)


STANDARD = Rules()


def _exists(card: Card, to: Place) -> bool:
    """Whether these are a card and a place at all. A list would count -2 from its end."""
    try:
        return 0 <= index(card) <= JOKERS[-1] and 0 <= index(to) <= CENTRE
    except TypeError:
        return False


class Move(NamedTuple):
    card: Card
    to: Place

    def __str__(self) -> str:
        if not _exists(*self):
            return f"{self.card!r}-{self.to!r}"
        return f"{card_name(self.card)}-{PLACE_NAMES[self.to]}"

    def __repr__(self) -> str:
        return f"<Move {self}>"


def clash(card: Card, other: Card) -> bool:
    return suit_of(card) ^ suit_of(other) == 1


def fits(card: Card, onto: Card, rules: Rules) -> bool:
    if clash(card, onto):
        return False
    return rank_of(card) <= rank_of(onto) or (rules.aces == "wild" and rank_of(onto) == ACE)


def _misfit(card: Card, onto: Card, place: Place) -> dict[str, str]:
    return {"card": card_name(card), "onto": card_name(onto), "place": PLACE_NAMES[place]}


def check_suits(cards: Iterable[Card], rules: Rules) -> None:
    """Refuses a suit whose home the rules have taken away."""
    suits = sorted({suit_of(card) for card in cards if card not in JOKERS})
    if homeless := [SUITS[suit] for suit in suits if suit >= rules.sides]:
        raise InvalidError("khrest-suit-without-side", suits=homeless, sides=rules.sides)


def layout_line(piles: Sequence[Pile], stock: Pile, rules: Rules, unseen: Pile = ()) -> str:
    """For a `repr`: the piles that hold cards, and any house rules."""
    labels = ("N", "E", "S", "W", "centre", "stock", "unseen")
    named = zip(labels, map(card_names, (*piles, stock, unseen)), strict=False)
    parts = [f"{label}: {' '.join(cards)}" for label, cards in named if cards]
    return "; ".join(parts if rules == STANDARD else [*parts, repr(rules)])


@dataclass(frozen=True)
class Position:
    """The five piles in the order N, E, S, W, centre, and the stock. Make one with `of`."""

    piles: tuple[Pile, ...]
    stock: Pile
    rules: Rules = STANDARD

    @classmethod
    def of(
        cls,
        stock: Sequence[Card] = (),
        piles: Sequence[Sequence[Card]] = ((),) * 5,
        rules: Rules = STANDARD,
    ) -> Self:
        """A checked position; from a stock alone, the start of that deal.

        An empty centre turns the stock's first card. The cards must be every suit that occurs in
        every rank that occurs, once each.
        """
        if len(piles) != len(PLACE_NAMES):
            raise InvalidError("khrest-pile-count", count=len(piles))
        *sides, centre = (tuple(pile) for pile in piles)
        if not centre:
            centre, stock = tuple(stock[:1]), stock[1:]
        position = cls((*sides, centre), tuple(stock), rules)
        position._check_deck()
        position._check_piles()
        return position

    def __repr__(self) -> str:
        return f"<Position {layout_line(self.piles, self.stock, self.rules)}>"

    def _check_deck(self) -> None:
        cards = self.cards
        if not cards or not all(0 <= card < JOKERS[0] for card in cards):
            raise InvalidError("khrest-not-a-deck")
        suits = {suit_of(card) for card in cards}
        deck = {4 * rank_of(card) + suit for card in cards for suit in suits}
        missing, doubled = sorted(deck - set(cards)), sorted(Counter(cards) - Counter(deck))
        if missing or doubled:
            raise InvalidError(
                "khrest-broken-deck", missing=card_names(missing), doubled=card_names(doubled)
            )
        check_suits(cards, self.rules)

    def _check_piles(self) -> None:
        for place, pile in enumerate(self.piles):
            if pile and self.rules.sides <= place < CENTRE:
                raise InvalidError("khrest-no-such-side", place=PLACE_NAMES[place])
            for onto, card in pairwise(pile):
                if not fits(card, onto, self.rules):
                    raise InvalidError("khrest-pile-misfit", **_misfit(card, onto, place))

    @property
    def cards(self) -> tuple[Card, ...]:
        """The whole deck, in rising order."""
        return tuple(sorted(sum(self.piles, self.stock)))

    @property
    def won(self) -> bool:
        return all(
            all(suit_of(card) == place for card in pile) and list(pile) == sorted(pile)[::-1]
            for place, pile in enumerate(self.piles)
        )

    def legal_moves(self) -> list[Move]:
        table, sides = MutablePosition(self), range(self.rules.sides)
        moves = [Move(card, side) for card in self.piles[CENTRE][-1:] for side in sides]
        moves += [Move(card, CENTRE) for side in sides for card in self.piles[side][-1:]]
        return [move for move in moves if table.objection(move) is None]

    def play(self, *moves: Move) -> "Position":
        """The position after these moves. Raises `IllegalError` at one that breaks a rule."""
        table = MutablePosition(self)
        for move in moves:
            table.play(move)
        return table.position()


class MutablePosition:
    """A position that changes in place, for following long lists of moves."""

    def __init__(self, position: Position) -> None:
        self.piles = [list(pile) for pile in position.piles]
        self.rules = position.rules
        self._face_down = list(reversed(position.stock))

    def position(self) -> Position:
        return Position(tuple(map(tuple, self.piles)), tuple(reversed(self._face_down)), self.rules)

    def place_of(self, card: Card) -> Place | None:
        """Where the card lies on top, if anywhere."""
        for place, pile in enumerate(self.piles):
            if pile and pile[-1] == card:
                return place
        return None

    def objection(self, move: Move) -> Record | None:
        """The rule that the move breaks, if any."""
        card, to = move
        return self._objection(card, self.place_of(card), to)

    def _objection(self, card: Card, source: Place | None, to: Place) -> Record | None:
        if not _exists(card, to):
            return record("khrest-no-such-move", card=repr(card), place=repr(to))
        if source is None:
            return self._out_of_reach(card)
        if self.rules.sides <= to < CENTRE:
            return record("khrest-no-such-side", place=PLACE_NAMES[to])
        if source == to:
            return record("khrest-already-there", card=card_name(card), place=PLACE_NAMES[to])
        if CENTRE not in (source, to):
            names = {"source": PLACE_NAMES[source], "place": PLACE_NAMES[to]}
            return record("khrest-side-to-side", card=card_name(card), **names)
        if self.piles[to] and not fits(card, onto := self.piles[to][-1], self.rules):
            code = "khrest-clash" if clash(card, onto) else "khrest-too-high"
            return record(code, **_misfit(card, onto, to))
        return None

    def _out_of_reach(self, card: Card) -> Record:
        for place, pile in enumerate(self.piles):
            if card in pile:
                names = {"by": card_name(pile[-1]), "place": PLACE_NAMES[place]}
                return record("khrest-covered", card=card_name(card), **names)
        code = "khrest-face-down" if card in self._face_down else "khrest-not-in-deck"
        return record(code, card=card_name(card))

    def play(self, move: Move) -> Card | None:
        """Make the move, or raise `IllegalError`. Returns the card that it turns, if any."""
        card, to = move
        source = self.place_of(card)
        if reason := self._objection(card, source, to):
            raise IllegalError(reason.code, **reason.fields)
        assert source is not None
        self.piles[to].append(self.piles[source].pop())
        if self.piles[CENTRE] or not self._face_down:
            return None
        self.piles[CENTRE].append(self._face_down.pop())
        return self.piles[CENTRE][-1]


@dataclass(frozen=True)
class Verification:
    valid: bool
    """Whether every move is legal."""
    won: bool
    position: Position
    """Where the legal moves led."""
    move: int | None = None
    """The first illegal move's number, from 1."""
    reason: Record | None = None


def verify(position: Position, moves: Iterable[Move]) -> Verification:
    """Replay the moves, as far as they are legal."""
    table = MutablePosition(position)
    for number, move in enumerate(moves, 1):
        try:
            table.play(move)
        except IllegalError as error:
            return Verification(False, False, table.position(), number, error.reason)
    end = table.position()
    return Verification(True, end.won, end)


def play_step(table: MutablePosition, step: int) -> Move:
    """Make the step's move on the plain rules."""
    source, to = (step - LIFT, CENTRE) if step >= LIFT else (CENTRE, step)
    move = Move(table.piles[source][-1], to)
    table.play(move)
    return move


def moves_of(position: Position, plan: Plan) -> Iterator[Move]:
    """The plan's moves, each checked on the plain rules as it is given."""
    table = MutablePosition(position)
    for step in plan:
        yield play_step(table, step)


def follow(position: Position, plan: Plan) -> Position:
    """The position that the plan leads to."""
    table = MutablePosition(position)
    for step in plan:
        play_step(table, step)
    return table.position()


def plan_of(position: Position, moves: Iterable[Move]) -> Plan:
    """Raises `IllegalError` at a move that breaks a rule."""
    table, plan = MutablePosition(position), bytearray()
    for move in moves:
        source = table.place_of(move.card) or 0
        table.play(move)
        plan.append(LIFT + source if move.to == CENTRE else move.to)
    return bytes(plan)
