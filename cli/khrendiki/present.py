"""Positions, hints, odds and the score sheet, as documents."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size

from podarki.cli.document import Board, CutShort, Document, Headline, Prose, Table
from podarki.cli.formats import card_text, chance, fill, number, percent
from podarki.cli.khrendiki.story import Scoreboard
from podarki.cli.khrendiki.terms import action_text, player_text, setup_text, verb_text
from podarki.cli.language import _, can_show, ngettext, pgettext
from podarki.cli.messages import words
from podarki.solvers.estimates import Estimate
from podarki.solvers.khrendiki import Action, Deal, Hint, Match, Odds, Position
from podarki.solvers.khrendiki.position import Cell

_CORNERS = "┌┬┐├┼┤└┴┘"
_COLUMNS = 80
_NARROW_NAME = 7  # Eight of them fit beside the deal's number.


def _face(cell: Cell) -> str:
    if cell == "?":
        return "░░░" if can_show("░") else "?"
    return "" if cell == "-" else card_text(cell)


def field_board(deal: Deal | Position) -> Board:
    fancy = can_show(_CORNERS + "─│")
    corners, edge = (_CORNERS, "─" * 7) if fancy else ("+" * 9, "-" * 7)
    top, middle, bottom = (
        "  " + corners[at] + corners[at + 1].join([edge] * 3) + corners[at + 2] for at in (0, 3, 6)
    )
    wall = "│" if fancy else "|"
    cells = [f" {place} {_face(cell):>3} " for place, cell in enumerate(deal.field, 1)]
    rows = ["  " + wall + wall.join(cells[start : start + 3]) + wall for start in (0, 3, 6)]
    stock = "   " + fill(_("In the stock: {n}"), n=deal.stock)
    return Board("\n".join([top, rows[0], middle, rows[1] + stock, middle, rows[2], bottom]))


def hands_table(deal: Deal, names: Sequence[str], viewer: int | None) -> Table:
    """As the viewer knows them; once the deal is over, in full. A star marks a secret card."""
    hands = [(hand, 0) for hand in deal.hands] if deal.over else deal.known_hands(viewer)
    rows = []
    for seat, (known, hidden) in enumerate(hands):
        starred = () if deal.over else deal.secrets[seat]
        cards = [card_text(card) + "*" * (card in starred) for card in known] + ["?"] * hidden
        pointer = "→" if seat == deal.seat and not deal.over else ""
        points = f"{deal.points(seat, known)}{'+' if hidden else ' '}"
        rows.append([pointer, names[seat], points, " ".join(cards)])
    return Table("", [], rows, figures=[2])


def present_position(position: Position) -> Document:
    """All that a typed position was taken to mean."""
    labels = [_("me:"), *[_("opponent:")] * (position.setup.seats - 1)]
    rows = [row[1:] for row in hands_table(Deal.at(position), labels, 0).rows]  # Less the pointer.
    notes = []
    if position.turn:
        steps = [
            verb_text(verb) + ("" if card is None else f" {card_text(card)}")
            for verb, card in position.turn
        ]
        notes.append(fill(_("So far in this turn: {steps:list}."), steps=steps))
    if position.passes:
        notes.append(fill(_("Players who have just passed: {n}."), n=position.passes))
    hands = Table("", [], rows, "\n".join(notes), figures=[1])
    return [Prose(setup_text(position.setup)), field_board(position), hands]


def possible_actions(actions: Sequence[Action]) -> Prose:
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
    return Prose(fill(_("Possible: {actions:list}."), actions=choices))


def present_sheet(board: Scoreboard) -> Document:
    """A cell is the deal's score and then the total; if that is too wide, each has a row."""
    names, heading = list(board.names), pgettext("khrendiki", "Deal")
    narrow = 7 + sum(2 + max(len("100 → 677"), cell_len(name)) for name in names) > _COLUMNS
    if narrow:
        room = max(_NARROW_NAME, (_COLUMNS - 8) // len(names) - 2)
        names = [_shortened(name, room) for name in names]
    rows = []
    if any(board.opening.totals) or not board.entries:
        rows.append(["", *map(str, board.opening.totals)])
    for deal, (scores, _outright, after) in enumerate(board.entries, 1):
        if narrow:
            rows += [[str(deal), *(f"+{n}" for n in scores)], ["", *map(str, after.totals)]]
        else:
            cells = zip(scores, after.totals, strict=True)
            rows.append([str(deal), *(f"{score} → {total:>3}" for score, total in cells)])
    tries = [board.tries_left(seat) for seat in range(len(names))]
    if any(tries):
        rows.append([_("Tries"), *(str(left or "") for left in tries)])
    table = Table("", [heading, *names], rows)
    return [table, Headline(board.outcome(), "good")] if board.match.winners else [table]


def _shortened(name: str, room: int) -> str:
    """A last digit may be all that tells it apart, as in «Player 2»."""
    ending = "…" + name[-1] * name[-1].isdigit()
    return name if cell_len(name) <= room else set_cell_size(name, room - len(ending)) + ending


def match_odds(board: Scoreboard, seats: Sequence[Estimate]) -> Table:
    chances = zip(board.names, seats, strict=True)
    return Table("", ["", _("Wins the match")], [[name, chance(win)] for name, win in chances])


def _stopped_search(has_result: bool = True) -> CutShort:
    if has_result:
        return CutShort(_("The search was stopped early."))
    return CutShort(_("The search was stopped before it had any result."))


def present_hint(advice: Hint) -> Document:
    if not advice.simulations:
        return [_stopped_search(has_result=False)]
    rows = [
        [
            action_text(row.action),
            *([chance(row.match)] if row.match else []),
            percent(row.win.value, 0) if advice.exact else chance(row.win),
            *(number(points, 0 if advice.exact else 1) for points in (row.score, row.rival_score)),
        ]
        for row in advice.actions
    ]
    of_match = [_("Wins the match")] if advice.actions[0].match else []
    header = [_("Action"), *of_match, _("Wins the deal"), _("My score"), _("Best rival's")]
    best, notes = fill(_("Best: {action}."), action=action_text(advice.best)), []
    if advice.runner_up:
        than = fill(_("Compared with {action}:"), action=action_text(advice.runner_up))
        notes.append(" ".join([than, *map(words, advice.why)]))
    if advice.alike:
        text = _("The same in effect: {actions:list}.")
        notes.append(fill(text, actions=map(action_text, advice.alike)))
    if advice.too_close:
        text = _("Its chance cannot be told apart from that of: {actions:list}.")
        notes.append(fill(text, actions=map(action_text, advice.too_close)))
    return [
        *([] if advice.complete else [_stopped_search()]),
        Table("", header, rows),
        Headline(best, "unsure" if advice.too_close else "good"),
        Prose("\n".join([*notes, " ".join(_assumptions(advice))])),
    ]


def _assumptions(advice: Hint) -> list[str]:
    in_match = advice.actions[0].match is not None
    notes = []
    if advice.exact:
        notes.append(_("Nothing is hidden, so the deal is solved exactly, for best play by both."))
    elif len(set(advice.players)) == 1:
        text = _("It assumes that everyone plays on as {player}.")
        notes.append(fill(text, player=player_text(advice.players[0])))
    else:
        me, others = map(player_text, advice.players)
        text = _("It assumes that you play on as {me}, and the others as {others}.")
        notes.append(fill(text, me=me, others=others))
    if in_match and (advice.exact or advice.later_players != advice.players):
        me, others = map(player_text, advice.later_players)
        text = _("In later deals, you play as {me}, and the others as {others}.")
        notes.append(fill(text, me=me, others=others))
    if in_match or not advice.exact:
        text = ngettext(
            "{n:number} playout of each action; the intervals are at 95%.",
            "{n:number} playouts of each action; the intervals are at 95%.",
            advice.simulations,
        )
        notes.append(fill(text, n=advice.simulations))
    return notes


def present_odds(result: Odds, match: Match, labels: Sequence[str], one_deal: bool) -> Document:
    columns = [result.deal] if one_deal else [result.deal, result.match]
    games = columns[-1].games
    if not games:
        return [_stopped_search(has_result=False)]
    rows = [
        [
            labels[seat],
            player_text(player),
            str(total),
            *(chance(column.seats[seat]) for column in columns),
        ]
        for seat, (player, total) in enumerate(zip(result.players, match.totals, strict=True))
    ]
    who = ["", _("Plays as"), pgettext("khrendiki", "Total")]
    header = [*who, _("Wins the deal"), _("Wins the match")][: len(rows[0])]
    if one_deal:
        played = ngettext(
            "{n:number} deal was played; the intervals are at 95%.",
            "{n:number} deals were played; the intervals are at 95%.",
            games,
        )
    else:
        played = ngettext(
            "{n:number} match was played; the intervals are at 95%.",
            "{n:number} matches were played; the intervals are at 95%.",
            games,
        )
    table = _("{table}; first to act: {name}.")
    notes = [
        fill(table, table=setup_text(match.setup), name=labels[match.first]),
        fill(played, n=games),
    ]
    if result.match.unfinished:
        text = _("Unfinished after 200 deals, and won by nobody: {share:percent}.")
        notes.append(fill(text, share=result.match.unfinished / games))
    return [
        *([] if result.complete else [_stopped_search()]),
        Table("", header, rows, figures=range(2, len(header))),
        Prose(" ".join(notes)),
    ]
