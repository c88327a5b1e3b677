"""A deal in words: a line for each action, and the result."""

from collections.abc import Callable, Sequence

from podarki.cli.formats import card_text, fill
from podarki.cli.khrendiki.text.terms import action_text, points_text, set_names
from podarki.cli.language import _
from podarki.solvers.cards import Card
from podarki.solvers.khrendiki import Action, Deal, score
from podarki.solvers.khrendiki.rules import PAIR_BONUS


def action_line(
    before: Deal,
    action: Action,
    after: Deal,
    names: Sequence[str],
    *,
    tell_draw: bool,
    show: Callable[[Card], str] = card_text,
) -> str:
    """Who did what, and the cards that it turned or gained. A drawn card needs `tell_draw`."""
    seat = before.seat
    cards = [card for card in after.hands[seat] if card not in before.hands[seat]]
    if action.verb == "flip":
        cards = [card for card in after.field if card not in before.field and isinstance(card, int)]
    line = f"{names[seat]}: {action_text(action, show)}"
    if cards and (tell_draw or action.verb != "draw"):
        line += " → " + " ".join(map(show, cards))
    return line + f" +{PAIR_BONUS}" * (action.verb == "pair")


def opening_line(deal: Deal, number: int, names: Sequence[str]) -> str:
    return fill(_("Deal {n}. First to act: {name}."), n=number, name=names[deal.first])


def verdict(deal: Deal, names: Sequence[str]) -> str:
    winners = [names[seat] for seat in deal.winners]
    if not winners:
        return _("The deal is not finished.")
    if deal.outright is not None:
        return fill(_("An outright win, of the deal and the match: {name}!"), name=winners[0])
    if len(winners) > 1:
        return fill(_("The deal is shared: {names:list}."), names=winners)
    return fill(_("The winner of the deal: {name}."), name=winners[0])


def hand_line(name: str, points: int, cards: Sequence[Card]) -> str:
    """`Anna: 84 points (Triad of Mumuliki 45)`."""
    sets = [f"{set_names()[item.set]} {item.points}" for item in score(cards).items if item.set]
    return f"{name}: {points_text(points)}" + f" ({', '.join(sets)})" * bool(sets)


def result_lines(deal: Deal, names: Sequence[str]) -> list[str]:
    hands = zip(names, deal.scores, deal.hands, strict=True)
    return [*("  " + hand_line(*hand) for hand in hands), verdict(deal, names)]
