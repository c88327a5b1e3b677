"""The rules one call at a time, for Python. None of this compiles a player."""

from podarki.solvers.kernels.jit import Struct, jit, new_struct
from podarki.solvers.khrendiki.actions import BEAT, CARD_SHIFT, VERB_MASK
from podarki.solvers.khrendiki.core.dealing import lay_out, shuffle
from podarki.solvers.khrendiki.core.lookups import members_of
from podarki.solvers.khrendiki.core.rules import (
    CHOICES,
    beatable_cells,
    has_run_out,
    lined_cells,
    list_actions,
    play,
)


@jit
def _list(deal: Struct, choices: Struct) -> int:
    return list_actions(deal, choices)


def legal_actions(deal: Struct) -> list[int]:
    """Packed, with a beat for each card."""
    choices = new_struct(CHOICES)
    count = 0 if deal["over"] else _list(deal, choices)
    actions: list[int] = []
    listed, alike = (choices[name][:count].tolist() for name in ("actions", "cards"))
    for action, cards in zip(listed, alike, strict=True):
        if action & VERB_MASK == BEAT:
            cardless = action & ~(63 << CARD_SHIFT)
            actions += [cardless | card << CARD_SHIFT for card in members_of(cards)]
        else:
            actions.append(action)
    return actions


@jit
def carry_out(deal: Struct, action: int) -> None:
    play(deal, action)


@jit
def begin(deal: Struct, first: int) -> None:
    lay_out(deal, first)


@jit
def shuffle_deck(deal: Struct, seed: int, game: int, number: int) -> None:
    shuffle(deal, seed, game, number)


@jit
def settle(deal: Struct) -> None:
    """Work out what follows from cards that were put in place by hand."""
    deal.standing = lined_cells(deal)
    deal.line_offered = deal.line_offered and deal.standing != 0
    deal.over = has_run_out(deal)


@jit
def drawn_card_alone_beats(deal: Struct) -> bool:
    drawn = 1 << deal.drawn
    others = deal.hands[deal.seat] & ~drawn
    return beatable_cells(deal, drawn) != 0 and beatable_cells(deal, others) == 0
