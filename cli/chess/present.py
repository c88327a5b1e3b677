"""A position, what a roll allows in it, and what the engine makes of it: as documents and JSON."""

import sys
from collections.abc import Sequence
from typing import Any

from podarki.cli.chess.names import (
    action_text,
    dice_text,
    ending_text,
    move_text,
    piece_name,
    side_name,
)
from podarki.cli.document import Board, CutShort, Document, Headline, Prose, Table
from podarki.cli.formats import fill, number, percent, points
from podarki.cli.language import N_, _, can_show, current_language, ngettext, pgettext
from podarki.cli.messages import words
from podarki.cli.render.terminal import has_colour
from podarki.solvers.chess import Action, Analysis, Choice, Move, Position
from podarki.solvers.chess.corrections import PLAYER
from podarki.solvers.chess.rules import SIDE_NAMES, Dice, Side
from podarki.solvers.chess.tutor import why_best
from podarki.solvers.records import json_fields

DEAD_DRAW = N_("Neither king can ever be attacked: it is a dead draw.")

_FIGURES = dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))
# Middle tones, on which both white and black men stand out: dark and light, plain and just played.
_SQUARE_COLOURS = (("color(94)", "color(137)"), ("color(64)", "color(106)"))
_LEAST_ERROR_SHOWN = 0.001


def present_board(
    position: Position, last: Move | None = None, below: Side = 0, sides: Sequence[str] = ()
) -> Board:
    """With each side's bank at its own end."""
    ranks, files = range(7, -1, -1), range(8)
    if below:
        ranks, files = ranks[::-1], files[::-1]
    coloured = has_colour(sys.stdout) and can_show("♚")
    drawing, colours = "", []
    for rank in ranks:
        drawing += f"{rank + 1} "
        for square in (8 * rank + file for file in files):
            letter = position.board.letter_on(square)
            if coloured:
                played = last is not None and square in (last.origin, last.target)
                ground = _SQUARE_COLOURS[played][(rank + square) % 2]
                ink = "color(231)" if letter.isupper() else "color(16)"
                colours.append((len(drawing), len(drawing) + 3, f"{ink} on {ground}"))
            drawing += (
                f" {_FIGURES.get(letter.lower(), ' ')} " if coloured else f" {_plain(letter)}"
            )
        drawing += f"   {_standing(position, int(rank == 7), sides)}\n" if rank in (0, 7) else "\n"
    drawing += "   " + ("  " if coloured else " ").join("abcdefgh"[file] for file in files)
    return Board(drawing, colours=colours)


def _standing(position: Position, side: Side, sides: Sequence[str]) -> str:
    name = sides[side] if sides else side_name(side)
    text = fill(_("{side}: bank {bank:number}"), side=name, bank=position.banks[side])
    return text + ", " + _("in check") if position.in_check(side) else text


def _plain(letter: str) -> str:
    if current_language() == "ru" and can_show("♚·"):
        return _FIGURES.get(letter, "·")
    return letter.strip() or "."


def present_options(position: Position, dice: Dice) -> Prose:
    """What these dice allow, in a few lines."""
    moves, lines = position.dice_moves(dice), []
    for piece in sorted({move.piece for move in moves}):
        own = [move for move in moves if move.piece == piece]
        listed = [f"{move_text(position, m)}({position.bank_after(m, dice)})" for m in own]
        lines.append(f"- {piece_name(piece)}: {' '.join(listed)}")
    lines.append(
        _("In brackets is the bank after the move.") if moves else _("The dice allow no move.")
    )
    if for_sale := sorted(position.for_sale(), key=position.price_of):
        listed = [f"{move_text(position, move)}({position.price_of(move)})" for move in for_sale]
        lines.append(fill(_("For sale, with their prices: {moves}"), moves=" ".join(listed)))
    lines.append(
        _("A pass is allowed.") if position.may_pass(dice) else _("A pass is not allowed.")
    )
    return Prose("\n".join(lines))


def present_moves(position: Position, dice: Dice) -> Document:
    if position.ending:
        return [present_board(position), Prose(ending_text(position))]
    rolled = fill(_("{side} rolls {dice}."), side=side_name(position.side), dice=dice_text(dice))
    return [present_board(position), Prose(rolled), present_options(position, dice)]


def moves_as_json(position: Position, dice: Dice) -> dict[str, Any]:
    fields: dict[str, Any] = {**position.as_json(), "dice": dice, "ending": position.ending.label}
    fields["moves"] = [
        {"uci": move.uci, "length": move.length, "bank": position.bank_after(move, dice)}
        for move in position.dice_moves(dice)
    ]
    fields["may_pass"] = not position.ending and position.may_pass(dice)
    if position.v2:
        fields["for_sale"] = [
            {"uci": m.uci, "price": position.price_of(m)} for m in position.for_sale()
        ]
    return fields


def present_choices(position: Position, choices: Sequence[Choice]) -> Table:
    """Actions on one roll, best first."""
    header, note = [pgettext("chess", "Action"), _("Win chance"), _("Bank after")], ""
    trades = any(choice.action.buys for choice in choices)
    if trades:
        header += [_("Price"), _("Buyer's limit"), _("Opponent's limit")]
        note = _("A limit is the highest bid that still pays; – means that none does.")
    if played := any(choice.games for choice in choices):
        header.append(pgettext("chess", "Games"))
    rows = []
    for choice in choices:
        move = choice.action.move
        row = [action_text(position, choice.action), percent(choice.win)]
        if choice.price is not None:
            limits = (choice.buyer_limit, choice.opponent_limit)
            row += ["", number(choice.price), *(number(bid) if bid else "–" for bid in limits)]
        else:
            bank = position.bank_after(move, choice.dice) if move else position.bank
            row += [number(bank), *[""] * 3 * trades]
        rows.append([*row, *[number(choice.games) if choice.games else ""] * played])
    return Table("", header, rows, note)


def analysis_cut_short(found: Analysis) -> list[CutShort]:
    text = _("Stopped early: these figures are from depth {depth}.")
    return [] if found.complete else [CutShort(fill(text, depth=found.depth))]


def win_chance_text(position: Position, dice: Dice | None, found: Analysis) -> str:
    side = side_name(position.side)
    if dice is None:
        return fill(_("{side} to roll. Win chance: {win:percent}."), side=side, win=found.win)
    text = _("{side} rolls {dice}. Win chance: {win:percent}.")
    return fill(text, side=side, dice=dice_text(dice), win=found.win)


def present_analysis(position: Position, dice: Dice | None, found: Analysis) -> Document:
    if position.ending:
        return [present_board(position), Prose(ending_text(position))]
    document: Document = [
        *analysis_cut_short(found),
        present_board(position),
        Headline(win_chance_text(position, dice, found)),
        Prose(method_text(found)),
        Prose(_error_text(position, found)),
    ]
    if dice is not None:
        document += [present_why(position, found), present_choices(position, found.choices)]
        return [*document, *_main_line(position, found)]
    rows = [
        (dice_text(choice.dice), action_text(position, choice.action), percent(choice.win))
        for choice in sorted(found.choices, key=lambda choice: -choice.win)
    ]
    return [*document, Table("", [_("Dice"), _("Best action"), _("Win chance")], rows, figures=[2])]


def present_why(position: Position, found: Analysis) -> Prose:
    """For the best action on a roll."""
    title = fill(_("Why {action}:"), action=action_text(position, found.choices[0].action))
    return Prose("\n- ".join([title, *map(words, why_best(position, found))]))


def method_text(found: Analysis) -> str:
    if found.games:
        text = ngettext(
            "The search is unreliable here, so {player} played out {n:number} game.",
            "The search is unreliable here, so {player} played out {n:number} games.",
            found.games,
        )
        return fill(text, player=PLAYER, n=found.games)
    text = ngettext(
        "The engine's estimate at depth {depth}, from {n:number} position.",
        "The engine's estimate at depth {depth}, from {n:number} positions.",
        found.nodes,
    )
    return fill(text, depth=found.depth, n=found.nodes)


def _error_text(position: Position, found: Analysis) -> str:
    if found.error:
        text = _("In such positions it is typically off by {error} points.")
        return fill(text, error=points(max(_LEAST_ERROR_SHOWN, found.error)))
    return _(DEAD_DRAW) if position.v2 and 0 < found.win < 1 else _("This chance is exact.")


def _main_line(position: Position, found: Analysis) -> Document:
    """The answers to the best action, the likeliest first."""
    if (start := found.line_start) is None:
        return []
    by_action: dict[Action, list[Choice]] = {}
    for choice in found.line:
        by_action.setdefault(choice.action, []).append(choice)
    best = found.choices[0]
    if best.action.move and not best.as_roll().played:
        text = _("The main line: {action} is outbid, and then {side} plays:")
    else:
        text = _("The main line: {action}, and then {side} plays:")
    title = fill(text, action=action_text(position, best.action), side=side_name(start.side))
    rows = [
        (
            action_text(start, action),
            f"{number(_ways(choices))}/36",
            " ".join(dice_text(choice.dice) for choice in choices),
        )
        for action, choices in sorted(by_action.items(), key=lambda item: -_ways(item[1]))
    ]
    return [Table(title, [_("Answer"), _("How often"), _("Dice")], rows, figures=[1])]


def _ways(choices: list[Choice]) -> int:
    return sum(len(set(choice.dice)) for choice in choices)


def analysis_as_json(position: Position, dice: Dice | None, found: Analysis) -> dict[str, Any]:
    fields: dict[str, Any] = {"complete": found.complete, **position.as_json()}
    fields |= {"win": found.win, "depth": found.depth, "nodes": found.nodes}
    fields |= {"king_risk": position.king_risk(), "ending": position.ending.label}
    fields |= {"error": found.error, "games": found.games, "line": []}
    fields["method"] = "playouts" if found.games else "search"
    if found.line_start is not None:
        side = SIDE_NAMES[found.line_start.side]
        fields["line"] = [{**_answer(choice), "side": side} for choice in found.line]
    if dice is not None:
        actions = [_ranked(choice) for choice in found.choices]
        if actions:
            actions[0]["why"] = [fact.as_json() for fact in why_best(position, found)]
        return {**fields, "dice": dice, "actions": actions}
    return {**fields, "rolls": [_answer(choice) for choice in found.choices]}


def _answer(choice: Choice) -> dict[str, Any]:
    return json_fields(choice, "dice", "action", "win")


def _ranked(choice: Choice) -> dict[str, Any]:
    played = ["games"] if choice.games else []
    sale = ["price", "buyer_limit", "opponent_limit"] if choice.action.buys else []
    return json_fields(choice, "action", "win", *played, *sale)
