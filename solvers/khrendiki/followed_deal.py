"""A deal with real cards, as one seat sees it: each card is named when it shows."""

from typing import Self

from podarki.solvers.cards import JOKERS, Card, card_name
from podarki.solvers.khrendiki.actions import Action
from podarki.solvers.khrendiki.core.lookups import mask_of
from podarki.solvers.khrendiki.deal import Deal
from podarki.solvers.khrendiki.rules import Setup
from podarki.solvers.records import IllegalError, InvalidError


class FollowedDeal(Deal):
    """Go on by `after`. `hands` hold the known cards, and `hidden` counts the others.

    The face-down cells and the stock hold stand-ins, which no rule looks at before they are named.
    """

    def __init__(self, setup: Setup, viewer: int, first: int) -> None:
        super().__init__(setup, setup.cards, first)
        self.viewer, self.hidden = viewer, (0,) * setup.seats

    @property
    def unseen(self) -> list[Card]:
        seen = set(self.field).union(*self.hands)
        return [card for card in self.setup.cards if card not in seen]

    def known_hands(self, viewer: int | None) -> list[tuple[tuple[Card, ...], int]]:
        return list(zip(self.hands, self.hidden, strict=True))

    def possible_actions(self, *, with_drawn_card: bool = False) -> list[Action]:
        """Those that are legal for some hand that the player may hold."""
        hides = self.hidden[self.seat] or with_drawn_card
        return self._holding(self.unseen if hides else []).legal_actions()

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
            deal = self.play()
            deal._state.field[action.cell - 1] = card
            deal = deal.play(action)
        else:
            deal = self._revealing(action).play(action)
        return deal._with_deductions()

    def _check_unseen(self, card: Card) -> None:
        if card not in self.setup.cards:
            raise IllegalError("khrendiki-not-in-deck", card=card_name(card))
        if card not in self.unseen:
            raise IllegalError("khrendiki-card-seen", card=card_name(card))

    def _after_draw(self, card: Card | None) -> Self:
        draw, seat, deal = Action("draw"), self.seat, self.play()
        self._packed(draw)
        drawn, top = self.unseen[0] if card is None else card, self.setup.deck - self.stock
        deal._state.deck[top], deal.deck = drawn, (*self.deck[:top], drawn, *self.deck[top + 1 :])
        deal = deal.play(draw)
        if card is None:
            if deal._state.mid_turn and not deal.over:  # The stand-in could have beaten.
                deal = deal.play(Action("pass"))
            deal._state.hands[seat] &= ~(1 << drawn)
            deal._state.secret[seat] &= ~(1 << drawn)
            deal._count_hidden(seat, 1)
        return deal

    def _revealing(self, action: Action) -> Self:
        """The deal with the hidden card that this beat or pair shows, if it needs one."""
        needed = JOKERS if action.verb == "pair" else (action.card,)
        cards = [card for card in self.unseen if card in needed][:1]
        if not cards or not self.hidden[self.seat]:
            return self
        deal = self._holding(cards)
        deal._count_hidden(self.seat, -1)
        return deal

    def _with_deductions(self) -> Self:
        """Once nothing lies face down, a lone hidden hand holds all that is unseen."""
        hiding = [seat for seat, count in enumerate(self.hidden) if count]
        if self.stock or "?" in self.field or len(hiding) != 1:
            return self
        deal = self._holding(self.unseen, hiding[0])
        deal.hidden = (0,) * self.setup.seats
        return deal

    def _holding(self, cards: list[Card], seat: int | None = None) -> Self:
        deal, holder = self.play(), self.seat if seat is None else seat
        deal._state.hands[holder] |= mask_of(cards)
        deal._state.secret[holder] |= mask_of(cards)
        return deal

    def _count_hidden(self, seat: int, more: int) -> None:
        self.hidden = tuple(count + more * (at == seat) for at, count in enumerate(self.hidden))
