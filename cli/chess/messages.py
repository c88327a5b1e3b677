"""The words of the records of stochastic chess."""

from collections.abc import Callable

from podarki.cli.formats import fill, number, suggestion
from podarki.cli.language import N_, _, can_show, current_language, pgettext
from podarki.cli.messages import Fields, Wording, with_cause, words_of_json
from podarki.solvers.chess.rules import RUSSIAN_LETTERS

_DEEDS = {
    "win": N_("win at once"),
    "check": N_("give a safe check"),
    "escape": N_("get the king out of attack"),
    "promote": N_("make a queen"),
    "move": N_("give any move"),
    "pawn": N_("take a pawn"),
    "knight": N_("take a knight"),
    "bishop": N_("take a bishop"),
    "rook": N_("take a rook"),
    "queen": N_("take a queen"),
}


def in_local_letters(san: str) -> str:
    if current_language() == "ru" and can_show("Кр"):
        return san.translate(str.maketrans(RUSSIAN_LETTERS))
    return san


def _decision(name: str) -> str:
    """From its name in a fact: SAN, `buy` and SAN, `pass`, or a word of the bidding."""
    match name.split():
        case ["buy", san]:
            return fill(_("a purchase of {move}"), move=in_local_letters(san))
        case ["bid", amount]:
            return fill(_("a bid of {amount}"), amount=number(int(amount)))
        case ["offer", amount]:
            return fill(_("an offer of {amount}"), amount=number(int(amount)))
    return {
        "pass": pgettext("after", "a pass"),
        "yield": pgettext("after", "yielding"),
        "accept": pgettext("after", "accepting"),
        "refuse": pgettext("after", "refusing"),
    }.get(name) or in_local_letters(name)


def _fact(template: str | Callable[[Fields], str]) -> Callable[[Fields], str]:
    """Each decision follows a preposition, so that Russian needs only the genitive."""

    def in_words(fields: Fields) -> str:
        named = {which: _decision(fields[which]) for which in ("better", "worse")}
        if "deed" in fields:
            named["deed"] = _(_DEEDS[fields["deed"]])
        text = template(fields) if callable(template) else _(template)
        return fill(text, **{**fields, **named})

    return in_words


def _wins(fields: Fields) -> str:
    if fields["contested"]:
        return _("After {better} the opponent must outbid you, or lose at once.")
    return _("After {better} the game is won at once.")


def _by(field: str, **templates: str) -> Callable[[Fields], str]:
    """A template for each value of the field."""
    return lambda fields: fill(_(templates[fields[field]]), **fields)


def _in_pgn(fields: Fields) -> str:
    if fields["roll"] is None:
        place = fill(_("Line {line}, column {column}:"), **fields)
    else:
        place = fill(_("Line {line}, column {column}, roll {roll}:"), **fields)
    return f"{place} {words_of_json(fields['reason'])}"


def _player(fields: Fields) -> str:
    text = _("There is no player {name:quoted}. The players are: {names:list}.")
    plain = [name for name in fields["names"] if ":" not in name]
    return fill(text, **fields) + suggestion(fields["name"], [*plain, "engine:2", "level:4"])


WORDS: Wording = {
    # Positions
    "fen-fields": N_(
        "A FEN is the board, the side to move, castling, en passant and two counters, "
        "as in: 4k3/8/8/8/8/8/8/4K2R w K - 0 1"
    ),
    "fen-ranks": N_("The FEN needs 8 ranks, separated by /, and has {count}."),
    "fen-letter": N_("Rank {rank} of the FEN has {letter:quoted}, which is not a piece or a gap."),
    "fen-rank-length": N_("Rank {rank} of the FEN needs 8 squares, and has {count}."),
    "fen-pawn": N_("The FEN has a pawn on {square}; no pawn can stand on an end rank."),
    "fen-kings": _by(
        "side",
        white=N_("The FEN needs one white king, and has {count}."),
        black=N_("The FEN needs one black king, and has {count}."),
    ),
    "fen-side": N_("The FEN's side to move is w or b, not {text:quoted}."),
    "fen-castling": N_("The FEN's castling rights are some of KQkq, or -, not {text:quoted}."),
    "fen-false-castling": N_(
        "The FEN's castling right {right} needs that side's king on {king} and its rook on {rook}."
    ),
    "fen-passant": N_(
        "The FEN's en passant square cannot be {text:quoted}: no pawn has just stepped over it."
    ),
    "fen-counter": N_("The FEN's counters are whole numbers, not {text:quoted}."),
    "fen-several": N_("The input holds several positions ({count:number}). Give one."),
    "chess-variant": N_("The version is v1 or v2, not {text:quoted}."),
    "chess-dice": N_("The dice are two numbers from 1 to 6, as 6,1, not {text:quoted}."),
    "chess-banks": N_(
        "The banks are two whole numbers from 0 to {most:number}, as 4,0, not {text:quoted}."
    ),
    "chess-sum": N_("A sum is a whole number, not {text:quoted}."),
    "chess-depth": N_("The depth must be from {least} to {most}."),
    "chess-player": _player,
    "chess-two-players": N_("Name two players, with a comma between them, not {text:quoted}."),
    "chess-no-check": N_("This needs a position of version 2 whose side to move is in check."),
    "chess-confidence": N_("The confidence must lie between 0 and 1."),
    # Moves
    "chess-not-a-move": N_("{text:quoted} is not a move. Moves look like e4, Nf3, O-O or g1f3."),
    "chess-ambiguous": N_("{text:quoted} could be any of: {moves:list}."),
    "chess-no-such-move": _by(
        "side",
        white=N_("White has no move {text:quoted} in this position."),
        black=N_("Black has no move {text:quoted} in this position."),
    ),
    "chess-king-exposed": N_("{text:quoted} would leave the king in check."),
    "chess-wrong-die": N_("{uci} needs a die that shows {piece}, and the dice are {dice:list}."),
    "chess-too-long": N_("{uci} has length {length}, and the dice and the bank allow {longest}."),
    "chess-must-move": N_("A pass is not allowed: there is a move that does not lower the bank."),
    "chess-must-escape": N_("A pass is not allowed in check: play a way out, or buy one."),
    "chess-over": N_("The game has already ended."),
    # Trade
    "chess-no-trade": N_("Moves are bought and sold only in version 2."),
    "chess-too-dear": N_("{uci} costs {price}, and the bank holds {bank:number}."),
    "chess-no-auction": N_("Bids need a move to buy; a dice move takes one offer at most."),
    "chess-bid-low": N_("{bid:number} is too little: the least is {least:number}."),
    "chess-bid-high": N_("{bid:number} is too much: the bank holds {bank:number}."),
    "chess-no-overbid": N_("A bid of {bid:number} is within the bank, {bank:number}: no fine."),
    "chess-offer-in-check": N_("A way out of check cannot be sold."),
    "chess-no-offer": N_("An offer is made just after a dice move, before the next roll."),
    # At the table
    "chess-not-now": _by(
        "phase",
        roll=N_("Not now: the dice come first."),
        action=N_("Not now: the dice are rolled, and a move or a pass is awaited."),
        auction=N_("Not now: the auction is on. Bid, or yield."),
        offer=N_("Not now: an offer has been made. Accept it, or refuse."),
        over=N_("The game has already ended."),
    ),
    "chess-own-move": N_("An offer is made for the opponent's move, not for one's own."),
    "chess-offer-needs-pause": N_(
        "An offer comes before the next roll. To have time for one, play with --own-dice."
    ),
    "chess-who-resigns": N_("Only a person can resign: type resign white, or resign black."),
    "chess-no-draw": N_("The computer does not agree to draws."),
    "chess-not-pgn-file": N_("{path:quoted} already exists, and is not a .pgn file."),
    "chess-position-list": with_cause(N_("Line {line} of the positions:")),
    "chess-no-positions": N_("The list of positions is empty."),
    "chess-too-many-positions": N_("A list may have up to {most:number} positions."),
    "chess-mixed-positions": N_(
        "The positions must all have one version and the same house rules."
    ),
    # PGN
    "pgn": _in_pgn,
    "pgn-stopped": N_("Stopped early, while the game was still being read."),
    "pgn-empty": N_("The input holds no game."),
    "pgn-no-such-game": N_("There is no game {number}: the last one is number {count}."),
    "pgn-bracket": N_("{text:quoted} has no partner."),
    "pgn-format": N_("The game is in format {version}, which needs a newer version of podarki."),
    "pgn-no-dice": N_("{text:quoted} needs its dice after it, as in: e4 {{[%dice 6,1]}}"),
    "pgn-bids": N_(
        "{text:quoted} does not agree with its comment. After an odd number of bids, write -- and "
        "name the move in [%buy] or [%sold]; otherwise write the move itself."
    ),
    "pgn-banks": N_("The banks after this roll are {banks:list}, not {text:quoted}."),
    "pgn-result": N_("The result is given as {text}, but the game ended {result}."),
    "pgn-two-results": N_(
        "The tag Result says {tag}, but the moves end with {moves}, which is taken as the result."
    ),
    "pgn-tag": N_('{text:quoted} is not a tag. Tags look like [White "Anna"].'),
    "pgn-dice-twice": N_("These dice follow others, with no move between them. A pass is --."),
    "pgn-too-long": N_("The game is longer than the limit of {most:number} moves and passes."),
    "chess-no-moves-kept": N_("This run has no moves to write: it was made without --keep-moves."),
    # Why
    "chess-only-action": N_("There is no other action."),
    "chess-wins": _fact(_wins),
    "chess-loses": _fact(N_("After {worse} the game is lost at once.")),
    "chess-draws": _fact(N_("After {better} only the kings are left, which saves a draw.")),
    "chess-only-draws": _fact(N_("After {worse} only the kings are left, which is a mere draw.")),
    "chess-gains": _fact(N_("With {better} you {deed}; with {worse} you do not.")),
    "chess-prevents": _fact(N_("With {worse} you let the opponent {deed}; with {better}, not.")),
    "chess-threat": _fact(
        N_(
            "Your rolls that {deed}, as the men stand: {rolls} of 36 after {better}, "
            "{other_rolls} after {worse}."
        )
    ),
    "chess-danger": _fact(
        N_(
            "The opponent's rolls that {deed}: {rolls} of 36 after {worse}, {other_rolls} after "
            "{better}."
        )
    ),
    "chess-threat-for-sale": _fact(
        N_("After {better} you can afford a winning move, at {price}; after {worse}, none.")
    ),
    "chess-danger-for-sale": _fact(
        N_(
            "After {worse} the opponent can afford a winning move, at {price}; after {better}, "
            "none."
        )
    ),
    "chess-bank": _fact(
        N_("After {better} your bank holds {bank:number}; after {worse}, {other_bank:number}.")
    ),
    # Claims
    "chess-bank-gain": N_(
        "share of games that {player} wins against {opponent}, with a bank of {bank:number} less "
        "with none"
    ),
    # Progress
    "chess-counting": N_("first moves counted: {done} of {total}"),
    "chess-thinking": N_("depth {depth}, {done} of {total} done"),
    "chess-playing-out": N_("games played out: {games:number}"),
    "chess-reviewing": N_("positions judged: {done:number} of {total:number}"),
    "chess-no-such-roll": N_("There is no roll {number}. Rolls made: {rolls}."),
    "chess-correct-form": N_(
        "Give a roll's number and its dice, as in correct 3 6 1; or a side and its bank, as in "
        "correct white 12. The command history numbers the rolls."
    ),
}
