"""The one state machine of a deal: `list_actions` and `play`, as kernels on one struct.

Everything that plays drives it: simulations and searches directly, and Python through `advance`.
"""

import numpy as np
from numpy.typing import NDArray

from podarki.solvers.cards import JOKERS, rank_of
from podarki.solvers.interface import Box
from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below, set_bits, stream_for
from podarki.solvers.kernels.jit import inline, inner, jit
from podarki.solvers.kernels.structs import Int8, Int16, Ints, Struct, UInt8, array
from podarki.solvers.khrendiki.lookups import (
    ALL_CELLS,
    BOTH_JOKERS,
    LINE_CELLS,
    LINE_MASKS,
    NO_CARD,
    PARTNERS,
    SEVEN,
    SEVENS,
    THIRDS,
    TOUCHING,
    TRAITS,
    mask_of,
    plain_points,
    premium,
)
from podarki.solvers.khrendiki.rules import (
    BEAT,
    CARD_SHIFT,
    CELL_SHIFT,
    CELLS,
    DRAW,
    FLIP,
    MOST_SEATS,
    PAIR,
    PAIR_BONUS,
    PASS,
    TAKE,
    VACATED_SHIFT,
    VERB_MASK,
    Setup,
)

NOBODY = -1
_FIRST_JOKER = JOKERS[0]


class DealState(Struct):
    hands: Ints = array(MOST_SEATS)
    secret: Ints = array(MOST_SEATS)
    all_cards: int
    rng: int
    # Any narrower, and each kernel that takes a seat would compile twice.
    seats: int
    seat: int  # who is to act
    deck: NDArray[np.uint8] = array(NO_CARD)  # cells 1 to 9 as dealt, then the stock
    field: NDArray[np.uint8] = array(CELLS)
    up: NDArray[np.uint8] = array(CELLS + 1)  # NO_CARD unless face up; the tenth pads PARTNERS
    deck_size: Int8
    top: Int8  # of the stock, in `deck`
    down: Int16  # the face-down cells
    standing: Int16  # the cells of all lines
    passes: UInt8  # whole turns spent on `pass`, in succession
    sevens: UInt8  # flipped in succession in this turn
    drawn: UInt8  # the card that awaits `beat` or `pass`, or NO_CARD
    line_offered: bool  # a flip awaits `take` or `pass`
    joker_flipped: bool  # with nothing since but a `pass` on a line
    mid_turn: bool
    over: bool
    paired: Int8  # the seat with the bonus, or NOBODY
    outright: Int8
    draw_any_time: bool
    literal_ending: bool
    four_sevens: bool
    sevens_on_field: bool
    triad: Int8
    four: Int8


LONGEST_TURN = 88
"""54 flips or draws, 27 captures, and a pass after each joker."""


class DealInPlay(Struct):
    """A deal with the steps of its turn so far, which a `Position` shows."""

    deal: DealState
    turn_length: int
    turn: NDArray[np.uint16] = array(2 * LONGEST_TURN)  # each verb, and its card


# A card makes one beat on each cell at most, and 45 cards can be in hand.
MOST_ACTIONS = 416


class ActionList(Struct):
    """A list of packed actions. A beat stands for all the `cards` that do the same on its cell."""

    actions: Ints = array(MOST_ACTIONS)
    cards: Ints = array(MOST_ACTIONS)


@inline
def verb_of(action: int) -> int:
    return action & VERB_MASK


@inline
def cell_of(action: int) -> int:
    return action >> CELL_SHIFT & 15


@inline
def card_of(action: int) -> int:
    return action >> CARD_SHIFT & 63


@inline
def vacated_by(action: int) -> int:
    return action >> VACATED_SHIFT


@inline
def with_card(beat: int, card: int) -> int:
    return beat & ~(63 << CARD_SHIFT) | card << CARD_SHIFT


@inline
def flipping(cell: int) -> int:
    return FLIP | cell << CELL_SHIFT


@inline
def taking(deal: DealState) -> int:
    return TAKE | deal.standing << VACATED_SHIFT


@inline
def stock_size(deal: DealState) -> int:
    return deal.deck_size - deal.top


@inline
def is_endgame(deal: DealState) -> bool:
    """Whether nothing is hidden: all that a player does not see is in the other hand."""
    return bool(deal.seats == 2 and not deal.down and not stock_size(deal))


@inline
def points(deal: DealState, cards: int) -> int:
    return plain_points(cards) + premium(cards, deal.triad, deal.four)


@inline
def bonus_of(deal: DealState, seat: int) -> int:
    return PAIR_BONUS if deal.paired == seat else 0


@inline
def score_of(deal: DealState, seat: int) -> int:
    return points(deal, deal.hands[seat]) + bonus_of(deal, seat)


@inline
def cards_on(deal: DealState, cells: int) -> int:
    """The face-up cards of these cells."""
    cards = 0
    for cell in range(CELLS):
        cards |= (cells >> cell & 1) << deal.up[cell]
    return cards & ~(1 << NO_CARD)


@inline
def lined_cells(cards: NDArray[np.uint8]) -> int:
    cells = 0
    for line in range(8):
        a, b, c = LINE_CELLS[line, 0], LINE_CELLS[line, 1], LINE_CELLS[line, 2]
        shared = TRAITS[cards[a]] & TRAITS[cards[b]] & TRAITS[cards[c]]
        cells |= LINE_MASKS[line] if shared else 0
    return cells


@inline
def completing_line(deal: DealState, cell: int, line: int) -> int:
    cards: int = THIRDS[deal.up[PARTNERS[cell, line, 0]], deal.up[PARTNERS[cell, line, 1]]]
    return cards


@inline
def completing(deal: DealState, cell: int) -> int:
    """The cards that would make a line on this cell."""
    cards = 0
    for line in range(4):
        cards |= completing_line(deal, cell, line)
    return cards


@inline
def beatable_cells(deal: DealState, cards: int) -> int:
    if deal.down or deal.standing:
        return 0
    cells = 0
    for cell in range(CELLS):
        cells |= ((completing(deal, cell) & cards != 0) & (deal.up[cell] != NO_CARD)) << cell
    return cells


@inner
def list_beats(deal: DealState, cards: int, out: ActionList) -> int:
    """List the beats with these cards, and return their number."""
    count = 0
    for cell in set_bits(beatable_cells(deal, cards)):
        left = completing(deal, cell) & cards
        while left:
            card = lowest_bit(left)
            alike, vacated = left, 1 << cell
            for line in range(4):
                thirds = completing_line(deal, cell, line)
                made = -(thirds >> card & 1)
                alike &= ~(thirds ^ made)
                vacated |= made & (1 << PARTNERS[cell, line, 0] | 1 << PARTNERS[cell, line, 1])
            action = BEAT | cell << CELL_SHIFT | card << CARD_SHIFT | vacated << VACATED_SHIFT
            out.actions[count], out.cards[count] = action, alike
            count += 1
            left &= ~alike
    return count


@inner
def _list_pairs(deal: DealState, out: ActionList, count: int) -> int:
    for joker in range(CELLS):
        if _FIRST_JOKER <= deal.up[joker] < NO_CARD:
            for cell in set_bits(TOUCHING[joker]):
                if deal.up[cell] != NO_CARD:
                    vacated = 1 << cell | 1 << joker
                    out.actions[count] = PAIR | cell << CELL_SHIFT | vacated << VACATED_SHIFT
                    out.cards[count] = deal.secret[deal.seat] & BOTH_JOKERS
                    count += 1
    return count


@inline
def awaits_answer(deal: DealState) -> bool:
    return deal.line_offered or deal.drawn != NO_CARD


@inline
def list_beats_and_pairs(deal: DealState, out: ActionList) -> int:
    count = 0
    if not deal.down:
        cards = deal.hands[deal.seat] if deal.drawn == NO_CARD else 1 << deal.drawn
        count = list_beats(deal, cards, out)
    if deal.secret[deal.seat] & BOTH_JOKERS and not awaits_answer(deal):
        count = _list_pairs(deal, out, count)
    return count


@inline
def may_draw(deal: DealState) -> bool:
    allowed = deal.draw_any_time or not deal.down
    return bool(allowed and stock_size(deal) > 0 and not awaits_answer(deal))


@inline
def _append(out: ActionList, count: int, action: int) -> int:
    out.actions[count], out.cards[count] = action, 1
    return count + 1


@inner
def list_actions(deal: DealState, out: ActionList) -> int:
    """List the legal actions of a deal that is not over. There is always one."""
    count = list_beats_and_pairs(deal, out)
    if deal.standing:
        count = _append(out, count, taking(deal))
    if awaits_answer(deal):
        return _append(out, count, PASS)
    for cell in set_bits(deal.down):
        count = _append(out, count, flipping(cell))
    if may_draw(deal):
        return _append(out, count, DRAW)
    return count if deal.down else _append(out, count, PASS)


@inner
def merge_alike(deal: DealState, out: ActionList, count: int) -> int:
    """Keep one of the listed captures that gain the same cards, with a public card if it can."""
    kept, secret = 0, deal.secret[deal.seat]
    for index in range(count):
        action, cards, twin = out.actions[index], out.cards[index], 0
        while twin < kept and (
            verb_of(action) != BEAT or vacated_by(out.actions[twin]) != vacated_by(action)
        ):
            twin += 1
        if twin == kept or not out.cards[twin] & ~secret:
            cards = cards & ~secret or cards
            if verb_of(action) == BEAT:
                action = with_card(action, lowest_bit(cards))
            if twin == kept or cards & ~(secret & BOTH_JOKERS):
                out.actions[twin], out.cards[twin] = action, cards
        kept += twin == kept
    return kept


@inline
def _sevens_win(deal: DealState) -> bool:
    return deal.sevens == 4 or (deal.sevens_on_field and not SEVENS & ~cards_on(deal, ALL_CELLS))


@inline
def _flip(deal: DealState, cell: int, after_joker: bool) -> bool:
    card = deal.field[cell]
    deal.up[cell] = card
    deal.down ^= 1 << cell
    deal.standing = lined_cells(deal.up)
    deal.line_offered = deal.standing != 0
    deal.joker_flipped = card >= _FIRST_JOKER
    deal.sevens = deal.sevens + 1 if deal.four_sevens and rank_of(card) == SEVEN else 0
    if (after_joker and deal.joker_flipped) or (deal.sevens and _sevens_win(deal)):
        deal.outright, deal.over = deal.seat, True
    return bool(deal.line_offered | deal.joker_flipped)


@inline
def _alone_beats(deal: DealState, card: int) -> bool:
    others = deal.hands[deal.seat] & ~(1 << card)
    return beatable_cells(deal, 1 << card) != 0 and beatable_cells(deal, others) == 0


@inner
def _draw(deal: DealState) -> bool:
    card = deal.deck[deal.top]
    deal.top += 1
    deal.drawn = card if _alone_beats(deal, card) else NO_CARD
    deal.hands[deal.seat] |= 1 << card
    deal.secret[deal.seat] |= 1 << card
    return deal.drawn != NO_CARD


@inner
def _capture(deal: DealState, action: int) -> None:
    seat = deal.seat
    for cell in set_bits(vacated_by(action)):
        deal.hands[seat] |= 1 << deal.field[cell]
        deal.up[cell] = deal.field[cell] = NO_CARD
        if stock_size(deal) > 0:
            deal.field[cell] = deal.deck[deal.top]
            deal.top += 1
            deal.down |= 1 << cell
    deal.standing = 0
    if verb_of(action) == BEAT:
        deal.secret[seat] &= ~(1 << card_of(action))
    elif verb_of(action) == PAIR:
        deal.secret[seat] &= ~BOTH_JOKERS
        deal.paired = seat
        deal.standing = lined_cells(deal.up)


@inline
def end_turn(deal: DealState) -> None:
    deal.seat = 0 if deal.seat + 1 == deal.seats else deal.seat + 1
    deal.sevens = 0
    deal.mid_turn = False


@inline
def has_run_out(deal: DealState) -> bool:
    """Whether the literal ending, if it is in force, has come."""
    return bool(deal.literal_ending and not stock_size(deal) and not deal.down | deal.standing)


@inline
def play(deal: DealState, action: int) -> None:
    """Carry out a legal action."""
    verb, after_joker, answering = verb_of(action), deal.joker_flipped, deal.line_offered
    deal.passes = deal.passes + 1 if verb == PASS and not deal.mid_turn else 0
    deal.drawn, deal.joker_flipped, deal.line_offered = NO_CARD, False, False
    if verb == FLIP:
        again = _flip(deal, cell_of(action), after_joker)
    elif verb == DRAW:
        again = _draw(deal)
    elif verb == PASS:
        again = deal.joker_flipped = answering and after_joker
    else:
        _capture(deal, action)
        again = True
    deal.mid_turn = True
    if not again:
        end_turn(deal)
    if deal.passes == deal.seats or has_run_out(deal):
        deal.over = True


@inner
def winners_of(deal: DealState) -> int:
    """A bit for each seat that wins a finished deal."""
    if deal.outright != NOBODY:
        return 1 << deal.outright
    best = winners = 0
    for seat in range(deal.seats):
        score = score_of(deal, seat)
        winners = 0 if score > best else winners
        best = max(best, score)
        winners |= (score == best) << seat
    return winners


@inline
def share_of(deal: DealState, seat: int) -> float:
    winners = winners_of(deal)
    return (winners >> seat & 1) / popcount(winners)


def apply_setup(deal: DealState, setup: Setup) -> None:
    """Write the seats, the deck and the house rules into a `DealState`."""
    deal.all_cards, deal.deck_size, deal.seats = mask_of(setup.cards), setup.deck, setup.seats
    deal.draw_any_time = setup.rules.draw == "any-time"
    deal.literal_ending = setup.rules.ending == "literal"
    deal.four_sevens = setup.rules.four_sevens != "off"
    deal.sevens_on_field = setup.rules.four_sevens == "field"
    deal.triad, deal.four = setup.rules.triad, setup.rules.four


def new_table(setup: Setup) -> Box[DealInPlay]:
    """With no cards laid out yet."""
    game = DealInPlay.zeros(1)
    apply_setup(game[0].deal, setup)
    return game


@inline
def _shuffle_into_deck(deal: DealState, cards: int, place: int) -> None:
    # Starting from the set, not from an earlier order, so that no earlier order can show through.
    start = place
    for card in set_bits(cards):
        other = start + random_below(deal, place - start + 1)
        deal.deck[place] = deal.deck[other]
        deal.deck[other] = card
        place += 1


@inner
def _lay_out(deal: DealState, first: int) -> None:
    """Begin a deal with the deck as it lies."""
    for seat in range(MOST_SEATS):
        deal.hands[seat] = deal.secret[seat] = 0
    for cell in range(CELLS):
        deal.field[cell], deal.up[cell] = deal.deck[cell], NO_CARD
    deal.up[CELLS] = deal.drawn = NO_CARD
    deal.top, deal.seat, deal.down = CELLS, first, ALL_CELLS
    deal.standing = deal.passes = deal.sevens = 0
    deal.line_offered = deal.joker_flipped = deal.mid_turn = deal.over = False
    deal.paired = deal.outright = NOBODY


@inner
def deal_out(deal: DealState, seed: int, game: int, number: int, first: int) -> None:
    """Each deal of each game has its own stream, so all players meet the same decks."""
    deal.rng = stream_for(stream_for(seed, game), number)
    _shuffle_into_deck(deal, deal.all_cards, 0)
    _lay_out(deal, first)


@inline
def known_cards(deal: DealState, owner: int, viewer: int) -> int:
    cards: int = deal.hands[owner] & ~(0 if owner == viewer else deal.secret[owner])
    return cards


@inline
def unseen_cards(deal: DealState, viewer: int) -> int:
    cards = deal.all_cards & ~cards_on(deal, ALL_CELLS)
    for owner in range(deal.seats):
        cards &= ~known_cards(deal, owner, viewer)
    return cards


@inner
def _deal_unseen(deal: DealState, place: int) -> None:
    """From this place in the deck: to the face-down cells, then to the others' hands."""
    for cell in set_bits(deal.down):
        deal.field[cell] = deal.deck[place]
        place += 1
    for owner in range(deal.seats):
        if owner != deal.seat:
            cards = 0
            for _ in range(popcount(deal.secret[owner])):
                cards |= 1 << deal.deck[place]
                place += 1
            deal.hands[owner] = deal.hands[owner] & ~deal.secret[owner] | cards
            deal.secret[owner] = cards


@inner
def redeal_unseen(deal: DealState) -> None:
    """Deal afresh all that the player to act has not seen, wherever it lay."""
    unseen = unseen_cards(deal, deal.seat)
    _shuffle_into_deck(deal, unseen, deal.deck_size - popcount(unseen))
    _deal_unseen(deal, deal.deck_size - popcount(unseen))


@inner
def rotate_unseen(deal: DealState) -> None:
    """After `redeal_unseen`, move its cards on by one place. In a full round each has had each."""
    start = deal.deck_size - popcount(unseen_cards(deal, deal.seat))
    for place in range(start + 1, deal.deck_size):
        deal.deck[place - 1], deal.deck[place] = deal.deck[place], deal.deck[place - 1]
    _deal_unseen(deal, start)


@inline
def forget_turn(game: DealInPlay) -> None:
    for step in range(game.turn_length):
        game.turn[step] = 0
    game.turn_length = 0


@inner
def advance(game: DealInPlay, action: int) -> None:
    """`play`, keeping the steps of the turn."""
    deal, verb, shown = game.deal, verb_of(action), NO_CARD
    if verb == FLIP:
        shown = deal.field[cell_of(action)]
    elif verb == DRAW:
        shown = deal.deck[deal.top]
    game.turn[game.turn_length] = verb | shown << CARD_SHIFT
    game.turn_length += 1
    play(deal, action)
    if not deal.mid_turn:
        forget_turn(game)


@jit
def begin_deal(game: Box[DealInPlay], seed: int, index: int, number: int, first: int) -> None:
    deal_out(game[0].deal, seed, index, number, first)


@jit
def lay_out_deck(game: Box[DealInPlay], first: int) -> None:
    _lay_out(game[0].deal, first)


@jit
def determinize(game: Box[DealInPlay], rng: int) -> None:
    """Forget all that the player to act has not seen, and deal it afresh from this stream."""
    deal = game[0].deal
    for place in range(NO_CARD):
        deal.deck[place] = 0
    deal.rng = rng
    redeal_unseen(deal)


@jit
def score(game: Box[DealInPlay], seat: int) -> int:
    return score_of(game[0].deal, seat)


@jit
def winners(game: Box[DealInPlay]) -> int:
    return winners_of(game[0].deal)


@jit
def settle(deal: DealState) -> None:
    """Work out what follows from cards that were put in place by hand."""
    deal.standing = lined_cells(deal.up)
    deal.line_offered = deal.line_offered and deal.standing != 0
    deal.drawn = deal.drawn if _alone_beats(deal, deal.drawn) else NO_CARD
    deal.over = has_run_out(deal) or _sevens_win(deal)
