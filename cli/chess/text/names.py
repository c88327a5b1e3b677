"""Sides, pieces, dice and moves as text for people. The moves can be typed back."""

from collections.abc import Sequence

from podarki.cli.formats import fill
from podarki.cli.language import _, can_show, current_language, pgettext
from podarki.solvers.chess import Action, Ending, Game, Move, Position, write_san
from podarki.solvers.chess.notation.san import RUSSIAN_LETTERS
from podarki.solvers.chess.rules import STANDARD, Dice, Piece, Side


def side_name(side: Side) -> str:
    return _("Black") if side else _("White")


def piece_name(piece: Piece) -> str:
    king, queen = pgettext("chess", "king"), pgettext("chess", "queen")
    return [_("pawn"), _("knight"), _("bishop"), _("rook"), queen, king][piece - 1]


def dice_text(dice: Dice) -> str:
    return f"{dice[0]}:{dice[1]}"


def move_text(position: Position, move: Move) -> str:
    san = write_san(position, move)
    if current_language() == "ru" and can_show("Кр"):
        return san.translate(str.maketrans(RUSSIAN_LETTERS))
    return san


def action_text(position: Position, action: Action) -> str:
    if action.move is None:
        return pgettext("chess", "pass")
    text = move_text(position, action.move)
    return _("buy {move}").format(move=text) if action.buys else text


def version_text(position: Position) -> str:
    """The version, and any house rule that is not the usual one."""
    usual = STANDARD.as_json()
    rules = position.rules.as_json().items()
    changed = [f"{name}={value}" for name, value in rules if usual[name] != value]
    return ", ".join([_("version {n}").format(n=position.variant[1]), *changed])


def ending_text(position: Position, sides: Sequence[str] = ()) -> str:
    """How a game ended on the board. `sides` may name the players."""
    winner = sides[1 - position.side] if sides else side_name(1 - position.side)
    if position.ending == Ending.BARE_KINGS:
        return _("Only the kings are left: a draw.")
    if position.ending == Ending.CHECKMATE:
        return fill(_("Checkmate. {side} wins."), side=winner)
    return fill(_("The king is captured. {side} wins."), side=winner)


def outcome_text(game: Game, sides: Sequence[str] = ()) -> str:
    if game.positions[-1].ending:
        return ending_text(game.positions[-1], sides)
    if game.score is None:
        return _("The game is not finished.")
    if game.score == 0.5:
        return _("A draw is agreed.")
    loser = int(game.score)
    return fill(_("{side} resigns."), side=sides[loser] if sides else side_name(loser))
