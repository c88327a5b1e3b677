"""A deal as a referee has it, and as one seat follows it at a table with real cards."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

from podarki.solvers.card_reader import check_deck
from podarki.solvers.cards import JOKERS, Card, card_name, card_names
from podarki.solvers.interface import Box
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.structs import Ints
from podarki.solvers.khrendiki import steps
from podarki.solvers.khrendiki.encoding import play_checked
from podarki.solvers.khrendiki.lookups import NO_CARD, mask_of, members_of
from podarki.solvers.khrendiki.position import Position, field_text
from podarki.solvers.khrendiki.rules import CELLS, PAIR_BONUS, VACATED_SHIFT, Action, Setup, score
from podarki.solvers.khrendiki.state import KnownHand, State
from podarki.solvers.khrendiki.steps import NOBODY, DealInPlay
from podarki.solvers.records import IllegalError, InvalidError


def shuffled_deck(setup: Setup, seed: int = 1, game: int = 0, number: int = 0) -> tuple[Card, ...]:
    """The deck of deal `number` in game `game` of a batch with this seed."""
    box = steps.new_table(setup)
    steps.begin_deal(box, signed(seed), game, number, 0)
    return tuple(box[0].deal.deck[: setup.deck].tolist())


@dataclass(frozen=True, init=False, repr=False)
class Deal(State):
    """A `State` that shows every card, keeps its history, and says why an action is illegal.

    Hand a player `position()`, not this.
    """

    deck: tuple[Card, ...] = ()
    first: int = 0
    actions: tuple[Action, ...] = ()
    declines: tuple[int, ...] = ()
    """Which of them are a `pass` on a drawn card, which tells that the card can beat."""

    def __init__(self, setup: Setup, deck: Sequence[Card], first: int = 0) -> None:
        """`deck` is cells 1 to 9, then the stock from the top."""
        check_deck(deck, setup.cards)
        setup.check_seat(first)
        game = steps.new_table(setup)
        game[0].deal.deck[: setup.deck] = deck
        steps.lay_out_deck(game, first)
        vars(self).update(setup=setup, _frozen=game.tobytes(), deck=tuple(deck), first=first)

    @classmethod
    def at(cls, position: Position) -> "Deal":
        """To be shown to seat 0, not played on: it has no history, and guesses what is unseen."""
        return Deal(position.setup, position.setup.cards)._with(position.as_struct())

    def __repr__(self) -> str:
        state = "over" if self.over else f"seat {self.seat} to act"
        return f"<Deal, {state}; {field_text(self.field)}; scores: {self.scores}>"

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
    def winners(self) -> tuple[int, ...]:
        """None until the deal is over."""
        return members_of(steps.winners(self._game())) if self.over else ()

    def points(self, seat: int, cards: Sequence[Card]) -> int:
        """What these of the seat's cards score, with its bonus."""
        return score(cards, self.setup.rules).points + PAIR_BONUS * (seat == self.bonus)

    def legal_actions(self) -> list[Action]:
        return list(super().legal_actions())

    def cells_cleared_by(self, action: Action) -> tuple[int, ...]:
        """From 1 to 9; none, unless it is a take, a beat or a pair."""
        return tuple(cell + 1 for cell in members_of(self._packed(action) >> VACATED_SHIFT))

    def play(self, *actions: Action) -> Self:
        """The deal after these actions. An illegal one raises `IllegalError`, with the reason."""
        deal = self
        for action in actions:
            game, earlier = deal._game(), deal.actions
            has_drawn = game[0].deal.drawn != NO_CARD
            deal._play_on(game, action)
            declines = deal.declines + (len(earlier),) * (has_drawn and action.verb == "pass")
            deal = deal._with(game, actions=(*earlier, action), declines=declines)
        return deal

    def steps(self, audience: Collection[int] = ()) -> Iterator[tuple[Self, Action, Self]]:
        """Each action that the audience may know of, between the deal before it and after it."""
        deal = type(self)(self.setup, self.deck, self.first)
        for action in self.actions:
            before, deal = deal, deal.play(action)
            if not self.hides_action(before, audience):
                yield before, action, deal

    def hides_action(self, before: "Deal", audience: Collection[int]) -> bool:
        """Whether they must not learn of the action that followed this earlier stage."""
        is_decline = len(before.actions) in self.declines
        return is_decline and not self.shows_secrets(before.seat, audience)

    @property
    def count(self) -> int:
        """The last action's number. A decline shares that of its draw, so no gap betrays it."""
        return len(self.actions) - len(self.declines)

    def position(self) -> Position:
        """What the player to act can see, with his seat as seat 0."""
        if self.over:
            raise IllegalError("khrendiki-deal-over")
        return self._position()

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

    def as_struct(self) -> Box[DealInPlay]:
        """For kernels. It gives away every card."""
        return self._game()

    def known_hands(self, viewer: int | None) -> Sequence[KnownHand]:
        """By seat, as the viewer knows them; None is an onlooker."""
        return self._known_hands(viewer)

    def shows_secrets(self, seat: int, audience: Collection[int]) -> bool:
        """Whether the seat's drawn cards may be told where the seats of `audience` can read it."""
        return self.over or set(audience) <= {seat}

    def _with(self, game: Box[DealInPlay], **changes: object) -> Self:
        deal = copy(self)
        vars(deal).update(changes, _frozen=game.tobytes())
        return deal

    def _by_seat(self, masks: Ints) -> tuple[tuple[Card, ...], ...]:
        return tuple(map(members_of, masks[: self.setup.seats].tolist()))

    def _packed(self, action: Action) -> int:
        return self._play_on(self._game(), action)

    def _play_on(self, game: Box[DealInPlay], action: Action) -> int:
        try:
            return play_checked(game, action)
        except IllegalError:
            raise self._fault(action) from None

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


class FollowedDeal(Deal):
    """A deal with real cards, as one seat sees it. Go on by `after`, naming each card that shows.

    `hands` hold the known cards, and `hidden` counts the others. The face-down cells and the stock
    hold stand-ins, which no rule looks at before they are named.
    """

    viewer: int
    hidden: tuple[int, ...]

    def __init__(self, setup: Setup, viewer: int, first: int) -> None:
        super().__init__(setup, setup.cards, first)
        vars(self).update(viewer=viewer, hidden=(0,) * setup.seats)

    @property
    def unseen(self) -> list[Card]:
        seen = set(self.field).union(*self.hands)
        return [card for card in self.setup.cards if card not in seen]

    def _known_hands(self, viewer: int | None) -> list[KnownHand]:
        return list(map(KnownHand, self.hands, self.hidden))

    def possible_actions(self, *, with_drawn_card: bool = False) -> list[Action]:
        """Those that are legal for some hand that the player may hold."""
        hides = self.hidden[self.seat] or with_drawn_card
        return self._holding(self.seat, self.unseen if hides else [], 0).legal_actions()

    def after(self, action: Action, card: Card | None = None) -> Self:
        """`card` is the one that is flipped, or that is drawn; another's draw may go unnamed."""
        if action.verb == "flip" or (action.verb == "draw" and self.seat == self.viewer):
            self._packed(action)  # An illegal action is the graver fault.
            if card is None:
                raise InvalidError("khrendiki-name-the-card", verb=action.verb)
        if card is not None:
            self._check_unseen(card)
        if action.verb == "draw":
            deal = self._after_draw(card)
        elif action.cell is not None and card is not None:
            game = self._game()
            game[0].deal.field[action.cell - 1] = card
            deal = self._with(game).play(action)
        else:
            deal = self._revealing(action).play(action)
        return deal._with_deductions()

    def _check_unseen(self, card: Card) -> None:
        if card not in self.setup.cards:
            raise IllegalError("khrendiki-not-in-deck", card=card_name(card))
        if card not in self.unseen:
            raise IllegalError("khrendiki-card-seen", card=card_name(card))

    def _after_draw(self, card: Card | None) -> Self:
        self._packed(Action("draw"))
        game, seat, drawn = self._game(), self.seat, self.unseen[0] if card is None else card
        game[0].deal.deck[self._state.top] = drawn
        deal = self._with(game).play(Action("draw"))
        if card is not None:
            return deal
        if deal._state.mid_turn and not deal.over:  # The stand-in could have beaten.
            deal = deal.play(Action("pass"))
        game = deal._game()
        game[0].deal.hands[seat] &= ~(1 << drawn)
        game[0].deal.secret[seat] &= ~(1 << drawn)
        return deal._with(game, hidden=self._hidden_with(seat, 1))

    def _revealing(self, action: Action) -> Self:
        """The deal with the hidden card that this beat or pair shows, if it needs one."""
        needed = JOKERS if action.verb == "pair" else (action.card,)
        cards = [card for card in self.unseen if card in needed][:1]
        if not cards or not self.hidden[self.seat]:
            return self
        return self._holding(self.seat, cards, -1)

    def _with_deductions(self) -> Self:
        """Once nothing lies face down, a lone hidden hand holds all that is unseen."""
        hiding = [seat for seat, count in enumerate(self.hidden) if count]
        if self.stock or "?" in self.field or len(hiding) != 1:
            return self
        return self._holding(hiding[0], self.unseen, -self.hidden[hiding[0]])

    def _holding(self, seat: int, cards: list[Card], more_hidden: int) -> Self:
        game = self._game()
        game[0].deal.hands[seat] |= mask_of(cards)
        game[0].deal.secret[seat] |= mask_of(cards)
        return self._with(game, hidden=self._hidden_with(seat, more_hidden))

    def _hidden_with(self, seat: int, more: int) -> tuple[int, ...]:
        return tuple(count + more * (at == seat) for at, count in enumerate(self.hidden))


def _seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else seat
