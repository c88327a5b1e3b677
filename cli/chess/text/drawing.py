"""The board, and the tables of what may be played, on a terminal."""

import sys
from collections.abc import Sequence

from podarki.cli.chess.text.names import action_text, move_text, piece_name, side_name
from podarki.cli.formats import fill, number, percent
from podarki.cli.language import _, can_show, current_language, pgettext
from podarki.cli.render.terminal import has_colour, say, say_table, say_wrapped
from podarki.solvers.chess import Choice, Move, Position
from podarki.solvers.chess.rules import Dice, Side

_FIGURES = dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))
# Middle tones, on which both white and black men stand out: dark and light, plain and just played.
_SQUARE_COLOURS = (("color(94)", "color(137)"), ("color(64)", "color(106)"))


def say_board(
    position: Position, last: Move | None = None, below: Side = 0, sides: Sequence[str] = ()
) -> None:
    """With each side's bank at its own end."""
    ranks, files = range(7, -1, -1), range(8)
    if below:
        ranks, files = ranks[::-1], files[::-1]
    coloured = has_colour(sys.stdout) and can_show("♚")
    for rank in ranks:
        squares = [8 * rank + file for file in files]
        note = _standing(position, int(rank == 7), sides) if rank in (0, 7) else ""
        if coloured:
            _say_coloured_rank(position, squares, last, note)
        else:
            men = " ".join(_plain(position.board.letter_on(square)) for square in squares)
            say(f"{rank + 1}  {men}   {note}".rstrip())
    say("   " + ("  " if coloured else " ").join("abcdefgh"[file] for file in files))


def _standing(position: Position, side: Side, sides: Sequence[str]) -> str:
    name = sides[side] if sides else side_name(side)
    text = fill(_("{side}: bank {bank:number}"), side=name, bank=position.banks[side])
    return text + ", " + _("in check") if position.in_check(side) else text


def _plain(letter: str) -> str:
    if current_language() == "ru" and can_show("♚·"):
        return _FIGURES.get(letter, "·")
    return letter.strip() or "."


def _say_coloured_rank(
    position: Position, squares: Sequence[int], last: Move | None, note: str
) -> None:
    from rich.text import Text

    line = Text(f"{squares[0] // 8 + 1} ")
    for square in squares:
        letter = position.board.letter_on(square)
        played = last is not None and square in (last.origin, last.target)
        ground = _SQUARE_COLOURS[played][(square // 8 + square) % 2]
        ink = "color(231)" if letter.isupper() else "color(16)"
        line.append(f" {_FIGURES.get(letter.lower(), ' ')} ", f"{ink} on {ground}")
    say(line + f"  {note}".rstrip())


def say_options(position: Position, dice: Dice) -> None:
    """What these dice allow, in a few lines."""
    moves = position.dice_moves(dice)
    for piece in sorted({move.piece for move in moves}):
        own = [move for move in moves if move.piece == piece]
        listed = [f"{move_text(position, m)}({position.bank_after(m, dice)})" for m in own]
        say_wrapped(f"- {piece_name(piece)}: {' '.join(listed)}")
    if moves:
        say(_("In brackets is the bank after the move."))
    else:
        say(_("The dice allow no move."))
    if for_sale := sorted(position.for_sale(), key=lambda move: move.price):
        listed = [f"{move_text(position, move)}({move.price})" for move in for_sale]
        say_wrapped(fill(_("For sale, with their prices: {moves}"), moves=" ".join(listed)))
    say(_("A pass is allowed.") if position.may_pass(dice) else _("A pass is not allowed."))


def say_choices(position: Position, choices: Sequence[Choice]) -> None:
    """Actions on one roll, best first."""
    headings = [pgettext("chess", "Action"), _("Win chance"), _("Bank after")]
    trades = any(choice.action.buys for choice in choices)
    if trades:
        headings += [_("Price"), _("Buyer's limit"), _("Opponent's limit")]
    rows = []
    for choice in choices:
        move, buys = choice.action
        row = [action_text(position, choice.action), percent(choice.win)]
        if move is not None and buys:
            limits = (choice.buyer_limit, choice.opponent_limit)
            row += ["", number(move.price), *(number(bid) if bid else "–" for bid in limits)]
        else:
            bank = position.bank_after(move, choice.dice) if move else position.bank
            row += [number(bank), *[""] * 3 * trades]
        rows.append(row)
    say_table(headings, rows, right=range(1, len(headings)))
    if trades:
        say_wrapped(_("A limit is the highest bid that still pays; – means that none does."))
