"""The rules one call at a time, for Python. None of this compiles a player."""

from podarki.solvers.kernels.jit import jit
from podarki.solvers.khrendiki.actions import BEAT, CARD_SHIFT, VERB_MASK
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import lay_out, shuffle
from podarki.solvers.khrendiki.core.lookups import members_of
from podarki.solvers.khrendiki.core.rules import ActionList, DealState


@jit
def _list(deal: DealState, choices: ActionList) -> int:
    return rules.list_actions(deal, choices)


def legal_actions(deal: DealState) -> list[int]:
    """Packed, with a beat for each card."""
    choices = ActionList.new()
    count = 0 if deal.over else _list(deal, choices)
    actions: list[int] = []
    listed, alike = choices.actions[:count].tolist(), choices.cards[:count].tolist()
    for action, cards in zip(listed, alike, strict=True):
        if action & VERB_MASK == BEAT:
            cardless = action & ~(63 << CARD_SHIFT)
            actions += [cardless | card << CARD_SHIFT for card in members_of(cards)]
        else:
            actions.append(action)
    return actions


@jit
def carry_out(deal: DealState, action: int) -> None:
    rules.play(deal, action)


@jit
def begin(deal: DealState, first: int) -> None:
    lay_out(deal, first)


@jit
def shuffle_deck(deal: DealState, seed: int, game: int, number: int) -> None:
    shuffle(deal, seed, game, number)


@jit
def settle(deal: DealState) -> None:
    """Work out what follows from cards that were put in place by hand."""
    deal.standing = rules.lined_cells(deal)
    deal.line_offered = deal.line_offered and deal.standing != 0
    deal.over = rules.has_run_out(deal)


@jit
def drawn_card_alone_beats(deal: DealState) -> bool:
    drawn = 1 << deal.drawn
    others = deal.hands[deal.seat] & ~drawn
    return rules.beatable_cells(deal, drawn) != 0 and rules.beatable_cells(deal, others) == 0
