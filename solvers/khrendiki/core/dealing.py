"""Shuffling and laying out a deal, and dealing afresh what a seat has not seen."""

from podarki.solvers.kernels.bits import lowest_bit, popcount, random_below, stream_for
from podarki.solvers.kernels.jit import inline, inner
from podarki.solvers.khrendiki.core.lookups import ALL_CELLS, NO_CARD, mask_of
from podarki.solvers.khrendiki.core.rules import NOBODY, DealState, cards_on
from podarki.solvers.khrendiki.rules import CELLS, MOST_SEATS, Setup


def apply_setup(deal: DealState, setup: Setup) -> None:
    """Write the seats, the deck and the house rules into a `DealState`."""
    deal.all_cards, deal.deck_size, deal.seats = mask_of(setup.cards), setup.deck, setup.seats
    deal.draw_any_time = setup.rules.draw == "any-time"
    deal.literal_ending = setup.rules.ending == "literal"
    deal.four_sevens = setup.rules.four_sevens == "on"


@inline
def _shuffle_into_deck(deal: DealState, cards: int, place: int) -> None:
    # Starting from the set, not from an earlier order, so that no earlier order can show through.
    start = place
    while cards:
        other = start + random_below(deal, place - start + 1)
        deal.deck[place] = deal.deck[other]
        deal.deck[other] = lowest_bit(cards)
        cards &= cards - 1
        place += 1


@inner
def lay_out(deal: DealState, first: int) -> None:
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
def shuffle(deal: DealState, seed: int, game: int, number: int) -> None:
    """Each deal of each game has its own stream, so all players meet the same decks."""
    deal.rng = stream_for(stream_for(seed, game), number)
    _shuffle_into_deck(deal, deal.all_cards, 0)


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
def redeal_unseen(deal: DealState) -> None:
    """Deal afresh all that the player to act has not seen, wherever it lay."""
    unseen = unseen_cards(deal, deal.seat)
    place = deal.deck_size - popcount(unseen)
    _shuffle_into_deck(deal, unseen, place)
    for cell in range(CELLS):
        if deal.down >> cell & 1:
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
