"""What the player to act can see. Seat 0 is his, and the others follow in turn order."""

from dataclasses import dataclass
from itertools import starmap, takewhile
from typing import Literal, NamedTuple, Self

from podarki.solvers.card_reader import check_deck
from podarki.solvers.cards import JOKERS, Card, card_name, rank_of
from podarki.solvers.interface import Box
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.encoding import ACTIONS, legal_numbers
from podarki.solvers.khrendiki.lookups import NO_CARD, SEVEN, mask_of
from podarki.solvers.khrendiki.rules import CARD_SHIFT, CELLS, VERB_MASK, VERBS, Action, Setup
from podarki.solvers.khrendiki.steps import NOBODY, DealInPlay, DealState
from podarki.solvers.records import InvalidError

Cell = Card | Literal["?", "-"]
"""A face-up card, a face-down one, or none."""


class Step(NamedTuple):
    """One action of the turn in hand, with the card that it flipped or drew."""

    verb: str
    card: Card | None = None

    @classmethod
    def unpacked(cls, packed: int) -> Self:
        card = packed >> CARD_SHIFT
        return cls(VERBS[packed & VERB_MASK], None if card == NO_CARD else card)

    @property
    def packed(self) -> int:
        return VERBS.index(self.verb) | (NO_CARD if self.card is None else self.card) << CARD_SHIFT


@dataclass(frozen=True)
class Position:
    """An impossible one is refused, as is one in which the deal is over."""

    setup: Setup
    field: tuple[Cell, ...]
    hands: tuple[tuple[Card, ...], ...]
    """By seat, the cards that I know."""
    hidden: tuple[int, ...]
    """By seat, how many more cards the hand holds."""
    secret: tuple[Card, ...] = ()
    """My cards that the others have not seen. Only such a joker can make a pair."""
    turn: tuple[Step, ...] = ()
    """What I have done in this turn so far."""
    passes: int = 0
    """How many players in succession have just spent a whole turn on `pass`."""
    bonus: int | None = None
    """The seat that has played a pair."""

    def __post_init__(self) -> None:
        # A hand has no order, so equal positions must not differ by it.
        hands, secret = tuple(tuple(sorted(hand)) for hand in self.hands), sorted(self.secret)
        vars(self).update(field=tuple(self.field), hands=hands, secret=tuple(secret))
        vars(self).update(hidden=tuple(self.hidden), turn=tuple(starmap(Step, self.turn)))
        self._check_cards()
        self._check_turn()
        deal = self.as_struct()[0].deal
        if deal.over:
            raise InvalidError("khrendiki-position-over")
        self._check_last_step(deal)
        can_have_passed = not (self.stock or self.turn or "?" in self.field)
        if not 0 <= self.passes < (self.setup.seats if can_have_passed else 1):
            raise InvalidError("khrendiki-passes", passes=self.passes)
        if self.bonus is not None:
            self.setup.check_seat(self.bonus)
            if not set(JOKERS) <= set(self.hands[self.bonus]) - set(self.secret):
                raise InvalidError("khrendiki-bonus")

    def __repr__(self) -> str:
        return f"<Position of {self.setup.deck} cards; {position_text(self)}>".replace("\n", "; ")

    @property
    def face_up(self) -> tuple[Card, ...]:
        return tuple(cell for cell in self.field if not isinstance(cell, str))

    @property
    def stock(self) -> int:
        """How many cards it holds."""
        held = sum(map(len, self.hands)) + sum(self.hidden)
        return self.setup.deck - held - CELLS + self.field.count("-")

    @property
    def is_endgame(self) -> bool:
        """Whether nothing is hidden: two play, the stock is empty and the field is open."""
        return self.setup.seats == 2 and not self.stock and "?" not in self.field

    def legal_actions(self) -> list[Action]:
        return [ACTIONS[number] for number in legal_numbers(self.as_struct()).tolist()]

    def as_struct(self) -> Box[DealInPlay]:
        """A deal that looks like this to seat 0, with the unseen cards dealt in rising order."""
        game = steps.new_table(self.setup)
        deal = game[0].deal
        seen = set(self.face_up).union(*self.hands)
        unseen = [card for card in reversed(self.setup.cards) if card not in seen]
        deal.up[:] = deal.field[:] = NO_CARD
        for place, cell in enumerate(self.field):
            if cell == "?":
                deal.field[place] = unseen.pop()
                deal.down |= 1 << place
            elif cell != "-":
                deal.field[place] = deal.up[place] = cell
        for seat, (hand, hidden) in enumerate(zip(self.hands, self.hidden, strict=True)):
            deal.secret[seat] = mask_of(unseen.pop() for _ in range(hidden))
            deal.hands[seat] = deal.secret[seat] | mask_of(hand)
        deal.secret[0] = mask_of(self.secret)
        deal.top = self.setup.deck - len(unseen)
        deal.deck[deal.top : self.setup.deck] = unseen
        deal.passes, deal.outright = self.passes, NOBODY
        deal.paired = NOBODY if self.bonus is None else self.bonus
        self._enter_turn(game[0])
        steps.settle(deal)
        return game

    def _enter_turn(self, game: DealInPlay) -> None:
        # A typed turn may be longer than any real one; the rules read only its end.
        deal, turn = game.deal, self.turn[-steps.LONGEST_TURN :]
        game.turn_length, game.turn[: len(turn)] = len(turn), [step.packed for step in turn]
        verb, card = self.turn[-1] if self.turn else ("", None)
        deal.mid_turn, deal.line_offered = bool(self.turn), verb == "flip"
        deal.drawn = card if verb == "draw" and card is not None else NO_CARD
        deal.joker_flipped = self._jokers_in_a_row() > 0
        deal.sevens = self._sevens_in_a_row()

    def _jokers_in_a_row(self) -> int:
        acts = (step for step in reversed(self.turn) if step.verb != "pass")
        return len(list(takewhile(lambda step: step.verb == "flip" and step.card in JOKERS, acts)))

    def _sevens_in_a_row(self) -> int:
        if self.setup.rules.four_sevens == "off":
            return 0
        flips = (card for verb, card in reversed(self.turn) if verb == "flip" and card is not None)
        return len(list(takewhile(lambda card: rank_of(card) == SEVEN, flips)))

    def _check_cards(self) -> None:
        if len(self.field) != CELLS:
            raise InvalidError("khrendiki-field-size", cells=len(self.field))
        self.setup.check_count("hands", len(self.hands))
        self.setup.check_count("hands", len(self.hidden))
        check_deck(sum(self.hands, self.face_up), self.setup.cards, whole=False)
        if self.hidden[0] or min(self.hidden) < 0 or not set(self.secret) <= set(self.hands[0]):
            raise InvalidError("khrendiki-own-hand")
        if self.stock < 0:
            deck = self.setup.deck
            raise InvalidError("khrendiki-too-many-cards", cards=deck - self.stock, deck=deck)
        if self.stock and "-" in self.field:
            cell = self.field.index("-") + 1
            raise InvalidError("khrendiki-empty-cell", cell=cell, stock=self.stock)

    def _check_turn(self) -> None:
        """Each step must have left the turn with me, and its card where it can now be."""
        for at, (verb, card) in enumerate(self.turn):
            before = self.turn[at - 1] if at else Step("")
            following = self.turn[at + 1].verb if at + 1 < len(self.turn) else None
            if verb == "flip":
                possible = card in (self.face_up + self.hands[0] if following else self.face_up)
                possible &= following in (None, "take") or card in JOKERS
            elif verb == "draw":
                possible = card in self.hands[0] and following in (None, "beat")
            else:
                after_joker = before.verb == "flip" and before.card in JOKERS
                possible = verb in VERBS and (verb != "pass" or after_joker)
            if not possible or (card is not None and Step(verb, card) in self.turn[:at]):
                raise self._impossible_step(at)
        if self._jokers_in_a_row() == len(JOKERS) or self._sevens_in_a_row() >= 4:
            raise InvalidError("khrendiki-position-over")

    def _check_last_step(self, deal: DealState) -> None:
        verb, card = self.turn[-1] if self.turn else ("", None)
        flip_ended_turn = verb == "flip" and not (deal.standing or card in JOKERS)
        if flip_ended_turn or (verb == "draw" and deal.drawn == NO_CARD):
            raise self._impossible_step(len(self.turn) - 1)

    def _impossible_step(self, at: int) -> InvalidError:
        verb, card = self.turn[at]
        cards = [] if card is None else [card_name(card)]
        return InvalidError("khrendiki-turn", step=at + 1, verb=verb, cards=cards)


def cell_names(field: tuple[Cell, ...]) -> list[str]:
    return [cell if isinstance(cell, str) else card_name(cell) for cell in field]


def field_text(field: tuple[Cell, ...]) -> str:
    cells = cell_names(field)
    return "field: " + " / ".join(" ".join(cells[row : row + 3]) for row in (0, 3, 6))


def position_text(position: Position) -> str:
    """The position as `read_position` reads it."""
    lines = [field_text(position.field)]
    for seat, hand in enumerate(position.hands):
        cards = [card_name(card) + "*" * (card in position.secret) for card in hand]
        held = " ".join(cards + ["?"] * position.hidden[seat]) or "-"
        lines.append(f"{'opponent' if seat else 'me'}: {held}")
    if position.turn:
        turn = (
            verb if card is None else f"{verb} {card_name(card)}" for verb, card in position.turn
        )
        lines.append("turn: " + ", ".join(turn))
    if position.passes:
        lines.append(f"passes: {position.passes}")
    if position.bonus is not None:
        lines.append(f"bonus: {position.bonus or 'me'}")
    return "\n".join(lines)
