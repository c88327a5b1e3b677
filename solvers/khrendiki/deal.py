"""A deal with every card known, as a referee has it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from podarki.solvers.card_reader import check_deck
from podarki.solvers.cards import JOKERS, Card, card_name, card_names
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrendiki.actions import VACATED_SHIFT, Action
from podarki.solvers.khrendiki.core import queries
from podarki.solvers.khrendiki.core.dealing import apply_setup
from podarki.solvers.khrendiki.core.lookups import NO_CARD, members_of
from podarki.solvers.khrendiki.core.rules import NOBODY, DealState
from podarki.solvers.khrendiki.position import Cell, Position, Step, field_text
from podarki.solvers.khrendiki.rules import CELLS, Setup
from podarki.solvers.khrendiki.scoring import PAIR_BONUS, score
from podarki.solvers.records import IllegalError


def shuffled_deck(setup: Setup, seed: int = 1, game: int = 0, number: int = 0) -> tuple[Card, ...]:
    """The deck of deal `number` in game `game` of a batch with this seed."""
    deal = DealState.new()
    apply_setup(deal, setup)
    queries.shuffle_deck(deal, signed(seed), game, number)
    return tuple(deal.deck[: setup.deck].tolist())


@dataclass(init=False, unsafe_hash=True)
class Deal:
    """It never changes: `play` gives a new one. Hand a player `position()`, not this."""

    setup: Setup
    deck: tuple[Card, ...]
    first: int
    actions: tuple[Action, ...]

    def __init__(self, setup: Setup, deck: Sequence[Card], first: int = 0) -> None:
        """`deck` is cells 1 to 9, then the stock from the top."""
        check_deck(deck, setup.cards)
        setup.check_seat(first)
        self.setup, self.deck, self.first, self.actions = setup, tuple(deck), first, ()
        self._turn: tuple[Step, ...] = ()
        self._state = DealState.new()
        apply_setup(self._state, setup)
        self._state.deck[: setup.deck] = deck
        queries.begin(self._state, first)

    def __repr__(self) -> str:
        state = "over" if self.over else f"seat {self.seat} to act"
        return f"<Deal, {state}; {field_text(self.field)}; scores: {self.scores}>"

    @property
    def seat(self) -> int:
        """Who is to act."""
        return self._state.seat

    @property
    def over(self) -> bool:
        return self._state.over

    @property
    def field(self) -> tuple[Cell, ...]:
        cells = zip(self._state.field.tolist(), self._state.up.tolist(), strict=False)
        return tuple("-" if card == NO_CARD else "?" if up == NO_CARD else up for card, up in cells)

    @property
    def stock(self) -> int:
        """How many cards it holds."""
        return self.setup.deck - self._state.top

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        return self._by_seat(self._state.hands)

    @property
    def secrets(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, the cards that were drawn and never shown."""
        return self._by_seat(self._state.secret)

    @property
    def bonus(self) -> int | None:
        """The seat that has played a pair."""
        return _seat_or_none(self._state.paired)

    @property
    def outright(self) -> int | None:
        """The seat that has won the whole match, by two jokers or four sevens."""
        return _seat_or_none(self._state.outright)

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self.points(seat, hand) for seat, hand in enumerate(self.hands))

    @property
    def winners(self) -> tuple[int, ...]:
        """None until the deal is over."""
        if self.outright is not None:
            return (self.outright,)
        scores = self.scores if self.over else ()
        return tuple(seat for seat, points in enumerate(scores) if points == max(scores))

    def points(self, seat: int, cards: Sequence[Card]) -> int:
        """What these of the seat's cards score, with its bonus."""
        return score(cards).points + PAIR_BONUS * (seat == self.bonus)

    def legal_actions(self) -> list[Action]:
        return list(self._legal())

    def cells_cleared_by(self, action: Action) -> tuple[int, ...]:
        """From 1 to 9; none, unless it is a take, a beat or a pair."""
        return tuple(cell + 1 for cell in members_of(self._packed(action) >> VACATED_SHIFT))

    def play(self, *actions: Action) -> Self:
        """The deal after these actions. An illegal one raises `IllegalError`, with the reason."""
        deal = object.__new__(type(self))
        vars(deal).update(vars(self), _state=self._state.copy())
        for action in actions:
            packed, step = deal._packed(action), Step(action.verb, deal._card_shown_by(action))
            queries.carry_out(deal._state, packed)
            deal._turn = (*deal._turn, step) if deal._state.mid_turn else ()
            deal.actions += (action,)
        return deal

    def steps(self) -> Iterator[tuple[Self, Action, Self]]:
        """Each action so far, between the deal before it and the deal after it."""
        deal = type(self)(self.setup, self.deck, self.first)
        for action in self.actions:
            before, deal = deal, deal.play(action)
            yield before, action, deal

    def position(self) -> Position:
        """What the player to act can see, with his seat as seat 0."""
        if self.over:
            raise IllegalError("khrendiki-deal-over")
        seats = [(self.seat + later) % self.setup.seats for later in range(self.setup.seats)]
        known = self.known_hands(self.seat)
        return Position(
            self.setup,
            self.field,
            hands=tuple(known[seat][0] for seat in seats),
            hidden=tuple(known[seat][1] for seat in seats),
            secret=self.secrets[self.seat],
            turn=self._turn,
            passes=self._state.passes,
            bonus=None if self.bonus is None else seats.index(self.bonus),
        )

    def as_json(self) -> dict[str, Any]:
        """A batch's row, less `index`. It gives away every card."""
        return {
            "deck": card_names(self.deck),
            "first": self.first,
            "actions": list(map(str, self.actions)),
            "scores": list(self.scores),
            "winners": list(self.winners),
            "outright": self.outright is not None,
        }

    def as_struct(self) -> DealState:
        """For kernels. It gives away every card."""
        return self._state.copy()

    def known_hands(self, viewer: int | None) -> list[tuple[tuple[Card, ...], int]]:
        """By seat, the cards that the viewer knows, and how many more; None is an onlooker."""
        hands = []
        for seat, (hand, secret) in enumerate(zip(self.hands, self.secrets, strict=True)):
            unseen = () if seat == viewer else secret
            hands.append((tuple(card for card in hand if card not in unseen), len(unseen)))
        return hands

    def _by_seat(self, masks: Ints) -> tuple[tuple[Card, ...], ...]:
        return tuple(map(members_of, masks[: self.setup.seats].tolist()))

    def _legal(self) -> dict[Action, int]:
        return {Action.unpacked(packed): packed for packed in queries.legal_actions(self._state)}

    def _packed(self, action: Action) -> int:
        legal = self._legal()
        if action not in legal:
            raise self._fault(action)
        return legal[action]

    def _card_shown_by(self, action: Action) -> Card | None:
        if action.verb == "draw":
            return self.deck[-self.stock]
        if action.verb == "flip" and action.cell is not None:
            return int(self._state.field[action.cell - 1])
        return None

    def _fault(self, action: Action) -> IllegalError:
        """Why the action is illegal, from nothing that its player cannot see."""
        state, verb = self._state, action.verb
        if self.over:
            return IllegalError("khrendiki-deal-over")
        if state.line_offered:
            return IllegalError("khrendiki-answer-line")
        if state.drawn != NO_CARD and (verb != "beat" or action.card != state.drawn):
            return IllegalError("khrendiki-answer-draw", card=card_name(state.drawn))
        if verb == "flip":
            return IllegalError("khrendiki-not-face-down", cell=action.cell)
        if verb == "take":
            return IllegalError("khrendiki-no-line")
        if verb == "pair":
            if set(JOKERS) & set(self.secrets[self.seat]) and set(JOKERS) & set(self.field):
                return IllegalError("khrendiki-not-by-joker", cell=action.cell)
            return IllegalError("khrendiki-no-pair")
        if verb == "draw" and not self.stock:
            return IllegalError("khrendiki-stock-empty")
        if state.down:
            return IllegalError("khrendiki-field-not-open")
        if verb == "pass":
            return IllegalError("khrendiki-stock-lasts")
        return self._fault_of_beat(action.cell or 0, action.card or 0)

    def _fault_of_beat(self, cell: int, card: Card) -> IllegalError:
        if self._state.standing:
            return IllegalError("khrendiki-line-stands")
        if card not in self.hands[self.seat]:
            return IllegalError("khrendiki-not-in-hand", card=card_name(card))
        if self.field[(cell - 1) % CELLS] == "-":
            return IllegalError("khrendiki-beat-empty", cell=cell)
        return IllegalError("khrendiki-makes-no-line", card=card_name(card), cell=cell)


def _seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else seat
