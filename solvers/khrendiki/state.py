"""One deal as Python has it: a `State`, a seat's `View`, and our players playing on from there.

A `Deal` is a state as a referee has it, and a `FollowedDeal` as one seat does with real cards.
"""

import threading
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from podarki.solvers import interface
from podarki.solvers.budget import Budget
from podarki.solvers.card_reader import check_deck
from podarki.solvers.cards import JOKERS, Card, card_name, card_names
from podarki.solvers.interface import Box, Mask, Observation, checked_number, illegal_action, thawed
from podarki.solvers.kernels.bits import signed
from podarki.solvers.kernels.jit import jit
from podarki.solvers.kernels.structs import Ints, Structs
from podarki.solvers.khrendiki import encoding, shrewd, steps
from podarki.solvers.khrendiki.encoding import ACTION_COUNT, ACTIONS, legal_numbers, play_checked
from podarki.solvers.khrendiki.lookups import NO_CARD, mask_of, members_of
from podarki.solvers.khrendiki.match import Match
from podarki.solvers.khrendiki.outlook import Doubles
from podarki.solvers.khrendiki.position import Cell, Position, Step, field_text, position_text
from podarki.solvers.khrendiki.rules import CELLS, PAIR_BONUS, VACATED_SHIFT, Action, Setup, score
from podarki.solvers.khrendiki.search import Context, choose, context_for
from podarki.solvers.khrendiki.simple_players import player_code
from podarki.solvers.khrendiki.steps import NOBODY, ActionList, DealInPlay, DealState
from podarki.solvers.records import IllegalError, InvalidError, json_fields


@jit
def _redraw(start: Box[DealInPlay], streams: Ints, games: Structs[DealInPlay]) -> None:
    """Make each game the start, with the face-down cards and the stock dealt from its stream."""
    for row in range(len(games)):
        games[row] = start[0]
        deal = games[row].deal
        deal.rng = streams[row]
        for seat in range(deal.seats):
            deal.secret[seat] = 0  # So that the hands stay as they are.
        steps.redeal_unseen(deal)
        for seat in range(deal.seats):
            deal.secret[seat] = start[0].deal.secret[seat]


@jit
def _play_on(
    games: Structs[DealInPlay],
    outsiders: Ints,
    shares: Doubles,
    player: int,
    choices: ActionList,
    context: Context | None,
    flag: Ints,
) -> None:
    for row in range(len(games)):
        deal = games[row].deal
        while not deal.over and deal.seat != outsiders[row]:
            steps.advance(games[row], choose(player, deal, choices, context, flag))
        for seat in range(deal.seats if deal.over else 0):
            shares[seat] += steps.share_of(deal, seat)


@lru_cache(16)
def _seated(setup: Setup, player: str, _thread: int) -> tuple[Any, ...]:
    """Kept, since loading a network takes as long as many playouts."""
    code = player_code(player)
    return code, ActionList.new(), context_for([code], setup, None), Budget().flag


def play_on(setup: Setup, player: str, games: Structs[DealInPlay], outsiders: Ints) -> Doubles:
    """Play each deal until its outsider must act. Gives each seat's wins in those that end."""
    shares = np.zeros(setup.seats)
    _play_on(games, outsiders, shares, *_seated(setup, player, threading.get_ident()))
    return shares


@jit
def _chance_of_best(game: Box[DealInPlay], options: ActionList, context: Context) -> float:
    deal, network = game[0].deal, context.network
    best = shrewd.rate_options(deal, options, shrewd.list_options(deal, options, network), network)
    return float(network.chances[best])


class KnownHand(NamedTuple):
    cards: tuple[Card, ...]
    hidden: int
    """How many more the hand holds."""


@dataclass(frozen=True, repr=False)
class _Table:
    setup: Setup
    _frozen: bytes
    match: Match | None = None
    """The match that the deal is played for, if any, before this deal is entered."""

    @property
    def seat(self) -> int:
        return self._state.seat

    def legal_actions(self) -> Sequence[Action]:
        return tuple([ACTIONS[number] for number in legal_numbers(self.as_struct()).tolist()])

    def as_struct(self) -> Box[DealInPlay]:
        """A copy, for kernels. That of a state gives away every card."""
        return thawed(DealInPlay, self._frozen)

    @property
    def _state(self) -> DealState:
        return self.as_struct()[0].deal

    @property
    def field(self) -> tuple[Cell, ...]:
        deal = self._state
        return tuple(
            card if card != NO_CARD else "?" if deal.down >> cell & 1 else "-"
            for cell, card in enumerate(deal.up[:-1].tolist())
        )

    def _known_hands(self, viewer: int | None) -> list[KnownHand]:
        deal, hands = self._state, []
        for seat in range(self.setup.seats):
            unseen = 0 if seat == viewer else int(deal.secret[seat])
            hands.append(KnownHand(members_of(int(deal.hands[seat]) & ~unseen), unseen.bit_count()))
        return hands

    def _position(self) -> Position:
        game, count = self.as_struct()[0], self.setup.seats
        deal = game.deal
        seats = [(deal.seat + later) % count for later in range(count)]
        known = self._known_hands(deal.seat)
        return Position(
            self.setup,
            self.field,
            hands=tuple(known[seat].cards for seat in seats),
            hidden=tuple(known[seat].hidden for seat in seats),
            secret=members_of(int(deal.secret[deal.seat])),
            turn=tuple(map(Step.unpacked, game.turn[: game.turn_length].tolist())),
            passes=deal.passes,
            bonus=None if deal.paired == NOBODY else seats.index(deal.paired),
        )

    def _observed_by(self, seat: int) -> Observation:
        out = np.zeros(encoding.observation_size(self.setup.seats), np.float32)
        encoding.observe(self.as_struct(), seat, out)
        return out


class View(_Table, interface.View[Action]):
    """`State.view` makes it. Seats keep their numbers, except in `position`."""

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}; {position_text(self.position)}>".replace("\n", "; ")

    @cached_property
    def position(self) -> Position:
        """The field and the hands, with this seat as seat 0."""
        return self._position()

    def sample(self, rng: np.random.Generator) -> "State":
        game = self.as_struct()
        steps.determinize(game, int(rng.integers(2**63)))
        return State(self.setup, game.tobytes(), self.match)

    def value(self) -> float:
        """In the deal, among players like `shrewd`, after the action that it rates best."""
        _code, options, context, _flag = _seated(self.setup, "shrewd", threading.get_ident())
        # Certain results carry a little of the lead, to break ties.
        return min(1.0, max(0.0, _chance_of_best(self.as_struct(), options, context)))

    def observation(self) -> Observation:
        return self._observed_by(self.seat)

    def action_mask(self) -> Mask:
        mask = np.zeros(ACTION_COUNT, np.bool_)
        mask[legal_numbers(self.as_struct())] = True
        return mask

    def action(self, number: int) -> Action:
        number = checked_number(number, ACTION_COUNT)
        if number not in legal_numbers(self.as_struct()):
            raise illegal_action(number)
        return ACTIONS[number]


class State(_Table, interface.State[Action]):
    """One deal. `new_game` and `View.sample` make it."""

    def __repr__(self) -> str:
        stage = "over" if self.over else f"seat {self.seat} to act"
        return f"<State, {stage}; scores: {self.scores}>"

    @property
    def seats(self) -> int:
        return self.setup.seats

    @property
    def over(self) -> bool:
        return self._state.over

    @property
    def scores(self) -> tuple[int, ...]:
        """The points of each hand as it stands."""
        game = self.as_struct()
        return tuple(steps.score(game, seat) for seat in range(self.seats))

    @property
    def winners(self) -> tuple[int, ...]:
        """None until the deal is over."""
        return members_of(steps.winners(self.as_struct())) if self.over else ()

    def view(self) -> View:
        self._expect_over(False)
        return view_of(self.as_struct(), self.setup, self.match)

    def play(self, action: Action) -> Self:
        game = self.as_struct()
        play_checked(game, action)
        return type(self)(self.setup, game.tobytes(), self.match)

    def outcomes(self, action: Action) -> list[tuple[float, "State"]]:
        """A flip or a draw may bring any card that is face down on the field or in the stock."""
        game = self.as_struct()
        deal, after = game[0].deal, State(self.setup, self._frozen, self.match).play(action)
        if action.verb not in ("flip", "draw"):
            return [(1.0, after)]
        field, deck, states = deal.field, deal.deck, []
        places = [field[cell:] for cell in members_of(deal.down)]
        places += [deck[place:] for place in range(deal.top, deal.deck_size)]
        turned = deck[deal.top :] if action.cell is None else field[action.cell - 1 :]
        for place in sorted(places, key=lambda place: place[0]):
            turned[0], place[0] = place[0], turned[0]
            states.append(State(self.setup, game.tobytes(), self.match).play(action))
            turned[0], place[0] = place[0], turned[0]
        return [(1 / len(states), state) for state in states]

    def _redrawn(self, stream: int) -> "State":
        _redraw(self.as_struct(), np.array([stream]), game := DealInPlay.zeros(1))
        return State(self.setup, game.tobytes(), self.match)

    def _play_out(self, player: str, streams: Ints) -> Doubles:
        _redraw(self.as_struct(), streams, games := DealInPlay.zeros(len(streams)))
        return play_on(self.setup, player, games, np.full(len(games), NOBODY))

    def result(self) -> tuple[float, ...]:
        self._expect_over(True)
        winners = self.winners
        return tuple((seat in winners) / len(winners) for seat in range(self.seats))

    def observation(self, seat: int) -> Observation:
        self.setup.check_seat(seat)
        return self._observed_by(seat)


def new_game(setup: Setup | None = None, seed: int = 1, index: int = 0) -> State:
    """The deal with this index in a batch with this seed. Seat `index mod seats` begins."""
    setup = setup or Setup()
    game = steps.new_table(setup)
    steps.begin_deal(game, signed(seed), signed(index), 0, index % setup.seats)
    return State(setup, game.tobytes())


def view_of(game: Box[DealInPlay], setup: Setup, match: Match | None) -> View:
    # The unseen cards are dealt in one fixed way, which tells nothing of where they lay.
    blind = thawed(DealInPlay, game.tobytes())
    steps.determinize(blind, 0)
    return View(setup, blind.tobytes(), match)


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
        """It has no history, and guesses what is unseen: trust only what seat 0 can see of it."""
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
            game, earlier = deal.as_struct(), deal.actions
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
            **json_fields(self, "first", "actions", "scores", "winners"),
            "outright": self.outright is not None,
        }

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
        return self._play_on(self.as_struct(), action)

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
        return self._exchanging(self.seat, self.unseen if hides else [], 0).legal_actions()

    def after(self, action: Action, card: Card | None = None) -> Self:
        """`card` is the one that is flipped, or that is drawn; another's draw may go unnamed."""
        shows_card = action.verb in ("flip", "draw")
        deal = (self._turning(action, card) if shows_card else self._revealing(action)).play(action)
        if action.verb == "draw" and card is None:
            deal = deal._exchanging(self.seat, [NO_CARD], 1)  # The stand-in becomes a hidden card.
        return deal._with_deductions()

    def _turning(self, action: Action, card: Card | None) -> Self:
        """The deal with the card where this flip or draw finds it."""
        self._packed(action)  # An illegal action is the graver fault.
        if card is None:
            if action.verb == "flip" or self.seat == self.viewer:
                raise InvalidError("khrendiki-name-the-card", verb=action.verb)
            card = NO_CARD  # It beats nothing, so the turn ends.
        elif card not in self.setup.cards:
            raise IllegalError("khrendiki-not-in-deck", card=card_name(card))
        elif card not in self.unseen:
            raise IllegalError("khrendiki-card-seen", card=card_name(card))
        game = self.as_struct()
        if action.cell is None:
            game[0].deal.deck[self._state.top] = card
        else:
            game[0].deal.field[action.cell - 1] = card
        return self._with(game)

    def _revealing(self, action: Action) -> Self:
        """The deal with the hidden card that this beat or pair shows, if it needs one."""
        needed = JOKERS if action.verb == "pair" else (action.card,)
        cards = [card for card in self.unseen if card in needed][:1]
        if not cards or not self.hidden[self.seat]:
            return self
        return self._exchanging(self.seat, cards, -1)

    def _with_deductions(self) -> Self:
        """Once nothing lies face down, a lone hidden hand holds all that is unseen."""
        hiding = [seat for seat, count in enumerate(self.hidden) if count]
        if self.stock or "?" in self.field or len(hiding) != 1:
            return self
        return self._exchanging(hiding[0], self.unseen, -self.hidden[hiding[0]])

    def _exchanging(self, seat: int, cards: list[Card], more_hidden: int) -> Self:
        """These cards join the seat's secret ones or, if he holds them, are forgotten."""
        game = self.as_struct()
        game[0].deal.hands[seat] ^= mask_of(cards)
        game[0].deal.secret[seat] ^= mask_of(cards)
        hidden = tuple(count + more_hidden * (at == seat) for at, count in enumerate(self.hidden))
        return self._with(game, hidden=hidden)


def _seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else seat
