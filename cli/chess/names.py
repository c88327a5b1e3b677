"""Sides, pieces, dice, moves and whole rolls as text for people; and a move as people say it."""

import re
from collections.abc import Sequence
from typing import Any

from podarki.cli.chess.messages import in_local_letters
from podarki.cli.formats import fill
from podarki.cli.language import _, pgettext
from podarki.cli.rules import changed_rules
from podarki.cli.table.talk import in_digits
from podarki.solvers.card_words import folded
from podarki.solvers.chess import Action, Ending, Game, Move, Position, Roll, read_move
from podarki.solvers.chess.notation import NotAMoveError, name_move
from podarki.solvers.chess.rules import Dice, Piece, Side

_PIECES = {
    "K": r"корол\w+|king|кр",
    "Q": r"ферз\w+|queen|ф",
    "R": r"ладь\w+|тур\w+|rook|л",
    "B": r"слон\w*|bishop|с",
    "N": r"кон[ьяе]\w*|knight|к",
    "": r"пешк\w+|pawn|п",
}
# The files as they are read aloud, or typed by their sound.
_FILES = {
    "a": "а",
    "b": "бэ|бе|б",
    "c": "цэ|це|ц|с",
    "d": "дэ|де|д",
    "e": "е|э",
    "f": "эф|ф",
    "g": "жэ|же|гэ|ж|г",
    "h": "аш|ха|х|ш",
}
_SQUARE = rf"(?:[a-h]|{'|'.join(_FILES.values())}) ?[1-8]"
_LINK = r"(?:[ :x×–—-]|\b(?:на|с|бьет|берет|идет|to|from|takes)\b)*"
_SPOKEN_MOVE = re.compile(
    rf"(?P<piece>{'|'.join(_PIECES.values())})??{_LINK}(?:(?P<origin>{_SQUARE}){_LINK})?"
    rf"(?P<target>{_SQUARE})[ =]*(?P<promotion>{'|'.join(_PIECES.values())})?[+#!? ]*"
)
_LONGEST_MOVE = 60


def side_name(side: Side) -> str:
    return _("Black") if side else _("White")


def piece_name(piece: Piece) -> str:
    king, queen = pgettext("chess", "king"), pgettext("chess", "queen")
    return [_("pawn"), _("knight"), _("bishop"), _("rook"), queen, king][piece - 1]


def dice_text(dice: Dice) -> str:
    return f"{dice[0]}:{dice[1]}"


def move_text(position: Position, move: Move) -> str:
    return in_local_letters(name_move(position, move))


def action_text(position: Position, action: Action) -> str:
    if action.move is None:
        return pgettext("chess", "pass")
    text = move_text(position, action.move)
    return _("buy {move}").format(move=text) if action.buys else text


def decision_text(position: Position, event: str) -> str:
    """An action, or a word about money, from its notation."""
    word, _space, rest = event.partition(" ")
    named = {
        "pass": pgettext("chess", "pass"),
        "bid": pgettext("chess", "bid"),
        "yield": pgettext("chess", "yield"),
        "offer": pgettext("chess", "offer"),
        "accept": pgettext("chess", "accept"),
        "refuse": pgettext("chess", "refuse"),
        "": "",
    }
    if word in named:
        return f"{named[word]} {rest}".strip()
    return action_text(position, Action(read_move(position, rest or word), buys=bool(rest)))


def version_text(position: Position) -> str:
    """The version, and any house rule that is not the usual one."""
    return ", ".join(
        [_("version {n}").format(n=position.variant[1]), *changed_rules(position.rules)]
    )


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


def bank_text(side: str, bank: int) -> str:
    return fill(_("{side}: the bank is corrected to {bank:number}."), side=side, bank=bank)


def corrections(position: Position, roll: Roll, sides: Sequence[str] = ()) -> list[str]:
    """What the banker changed after this roll."""
    if roll.corrected is None:
        return []
    banks = zip(
        sides or map(side_name, (0, 1)), position.banks_after(roll), roll.corrected, strict=True
    )
    return [bank_text(side, corrected) for side, ruled, corrected in banks if corrected != ruled]


def settlement_text(position: Position, roll: Roll, sides: Sequence[str] = ()) -> str:
    """The move made or given up, who paid, and any correction. `sides` may name the players."""
    sides = sides or (side_name(0), side_name(1))
    return " ".join([_settled(position, roll, sides), *corrections(position, roll, sides)])


def _settled(position: Position, roll: Roll, sides: Sequence[str]) -> str:
    move, buys = roll.action
    mover, opponent = sides[position.side], sides[1 - position.side]
    if move is None:
        return fill(_("{side} passes."), side=mover)
    amount = roll.bids[-1] if roll.bids else position.price_of(move)
    if roll.played is None:
        payer, text = opponent, _("{side} pays {amount:number}, and {move} is not played.")
    elif roll.bids:
        payer, text = mover, _("{side} wins the auction, pays {amount:number} and plays {move}.")
    elif buys:
        payer, text = mover, _("{side} buys {move} for {amount:number}.")
    else:
        payer, text = mover, _("{side} plays {move}.")
    settled = fill(text, side=payer, amount=amount, move=move_text(position, move))
    if roll.overbid is None:
        return settled
    offender = opponent if roll.played else mover
    text = _("{side} bids {bid:number}, above the bank: the bid is void, and the fine is {fine}.")
    return f"{fill(text, side=offender, bid=roll.overbid, fine=position.fine_for(roll))} {settled}"


def history(game: Game, sides: Sequence[str] = ()) -> list[str]:
    """Each roll's dice, and how it was settled."""
    played = zip(game.positions, game.rolls, strict=False)
    return [f"{dice_text(roll.dice)} {settlement_text(at, roll, sides)}" for at, roll in played]


def board_state(position: Position) -> dict[str, Any]:
    """As the pages' boards take it."""
    checks = "".join(king for side, king in enumerate("Kk") if position.in_check(side))
    men = position.fen.partition(" ")[0]
    return {"men": men, "checks": checks, "banks": position.banks, "mover": position.side}


def typed_move(position: Position, text: str, dice: Dice | None) -> Move:
    """`Nf3`, `конь на ф3`, `castle long`."""
    try:
        return read_move(position, text, dice)
    except NotAMoveError:
        if (written := _in_notation(in_digits(folded(text[:_LONGEST_MOVE])))) is None:
            raise
    return read_move(position, written, dice)


def _in_notation(text: str) -> str | None:
    """`конь на ф3` as `Nf3`."""
    if re.search("рокировк|castle", text):
        return "O-O-O" if re.search("длинн|long|queen", text) else "O-O"
    said = _SPOKEN_MOVE.fullmatch(text)
    if said is None:
        return None
    squares = [square.replace(" ", "") for square in said.group("origin", "target") if square]
    way = "".join(_letter(square[:-1], _FILES) + square[-1] for square in squares)
    return _letter(said["piece"], _PIECES) + way + _letter(said["promotion"], _PIECES)


def _letter(word: str | None, spellings: dict[str, str]) -> str:
    letters = (letter for letter, words in spellings.items() if re.fullmatch(words, word or ""))
    return next(letters, word or "")
