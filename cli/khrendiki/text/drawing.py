"""The field and the hands, drawn in a terminal."""

from collections.abc import Sequence
from itertools import groupby

from podarki.cli.formats import card_text, fill
from podarki.cli.khrendiki.text.terms import action_text, setup_text, verb_text
from podarki.cli.language import _, can_show
from podarki.cli.render.terminal import say, say_table, say_wrapped
from podarki.solvers.khrendiki import Action, Deal, Position, score
from podarki.solvers.khrendiki.position import Cell
from podarki.solvers.khrendiki.rules import PAIR_BONUS

_CORNERS = "┌┬┐├┼┤└┴┘"


def _face(cell: Cell) -> str:
    if cell == "?":
        return "░░░" if can_show("░") else "?"
    return "" if cell == "-" else card_text(cell)


def say_field(deal: Deal | Position) -> None:
    fancy = can_show(_CORNERS + "─│")
    corners, edge = (_CORNERS, "─" * 7) if fancy else ("+" * 9, "-" * 7)
    top, middle, bottom = (
        "  " + corners[at] + corners[at + 1].join([edge] * 3) + corners[at + 2] for at in (0, 3, 6)
    )
    wall = "│" if fancy else "|"
    cells = [f" {number} {_face(cell):>3} " for number, cell in enumerate(deal.field, 1)]
    rows = ["  " + wall + wall.join(cells[start : start + 3]) + wall for start in (0, 3, 6)]
    stock = "   " + fill(_("In the stock: {n}"), n=deal.stock)
    say("\n".join([top, rows[0], middle, rows[1] + stock, middle, rows[2], bottom]))


def say_hands(deal: Deal, names: Sequence[str], viewer: int | None) -> None:
    """As the viewer knows them; once the deal is over, in full. A star marks a secret card."""
    hands = [(hand, 0) for hand in deal.hands] if deal.over else deal.known_hands(viewer)
    rows = []
    for seat, (known, hidden) in enumerate(hands):
        starred = () if deal.over else deal.secrets[seat]
        cards = [card_text(card) + "*" * (card in starred) for card in known] + ["?"] * hidden
        pointer = "→" if seat == deal.seat and not deal.over else ""
        points = f"{deal.points(seat, known)}{'+' if hidden else ' '}"
        rows.append([pointer, names[seat], points, " ".join(cards)])
    say_table([], rows, right=[2])


def say_position(position: Position) -> None:
    """All that a typed position was taken to mean."""
    say(setup_text(position.setup))
    say_field(position)
    rows = []
    for seat, (known, hidden) in enumerate(zip(position.hands, position.hidden, strict=True)):
        cards = [card_text(card) + "*" * (card in position.secret) for card in known]
        points = score(known).points + PAIR_BONUS * (seat == position.bonus)
        label = _("opponent:") if seat else _("me:")
        rows.append([label, f"{points}{'+' if hidden else ' '}", " ".join(cards + ["?"] * hidden)])
    say_table([], rows, right=[1])
    if position.turn:
        steps = [
            verb_text(verb) + ("" if card is None else f" {card_text(card)}")
            for verb, card in position.turn
        ]
        say_wrapped(fill(_("So far in this turn: {steps:list}."), steps=steps))
    if position.passes:
        say(fill(_("Players who have just passed: {n}."), n=position.passes))


def say_choices(actions: Sequence[Action]) -> None:
    """`flip 2/5, beat 4 7D/QC, draw`."""
    choices = []
    for _kind, alike in groupby(
        actions, lambda action: (action.verb, action.verb == "beat" and action.cell)
    ):
        first, *others = alike
        more = (
            str(other.cell) if other.card is None else card_text(other.card) for other in others
        )
        choices.append("/".join([action_text(first), *more]))
    say_wrapped(fill(_("Possible: {actions:list}."), actions=choices))
