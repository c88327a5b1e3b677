"""Writes a game as PGN, with the dice, banks and bids in comment commands."""

import re
from collections.abc import Mapping, Sequence

from podarki.solvers.chess.game import Game
from podarki.solvers.chess.notation.fen import START
from podarki.solvers.chess.notation.san import write_san
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Roll

FORMAT = 1
COMMANDS = ("dice", "buy", "sold", "bids", "overbid", "banks", "skip")
PASSES = ("--", "z0", "0000", "@@@@", "null", "pass", "пас", "—", "–")

Remarks = Sequence[Sequence[str]]
"""Glyphs, comments and variations, each as its tokens."""

_WIDTH = 79
_COMMENT_WORD = re.compile(r"\{?\[%[^\[\]\n]{1,70}\]\}?(?!\S)|\S+(?:\s+%\S*)*")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def write_pgn(game: Game, tags: Mapping[str, str] | None = None, notes: Sequence[str] = ()) -> str:
    """`tags` are added to the usual ones, and `notes` to the comments of the rolls, in order."""
    return f"{tag_section({**usual_tags(game), **(tags or {})})}\n\n{movetext(game, notes)}\n"


def is_skip(move: str, commands: Mapping[str, str]) -> bool:
    return move.lower() in PASSES and "skip" in commands


def tag_section(tags: Mapping[str, str]) -> str:
    return "\n".join(f'[{name} "{_escaped(text)}"]' for name, text in tags.items())


def movetext(
    game: Game, notes: Sequence[str], remarks: Sequence[Remarks] = (), first_number: int = 1
) -> str:
    """`remarks` are those before the first roll, and then those after each."""
    foreword, *afterwords = remarks or [()] * (1 + len(game.rolls))
    phrases, slot = list(foreword), 2 * first_number + game.start.side
    for index, (roll, afterword) in enumerate(zip(game.rolls, afterwords, strict=True)):
        position = game.positions[index]
        # After a double the other side's turn is filled, so that any PGN program can follow.
        if slot % 2 != position.side:
            phrases.append([f"{_number(slot)} --", "{[%skip]}"])
            slot += 1
        note = _printable(re.sub("[{}]", "", notes[index])) if index < len(notes) else ""
        san, comment = _entry(position, roll, note)
        glyphs = [remark[0] for remark in afterword if remark[0].startswith("$")]
        phrases.append([f"{_number(slot)} {san}", *glyphs, comment])
        phrases += [remark for remark in afterword if not remark[0].startswith("$")]
        slot += 1
    return _filled([*phrases, [game.result]])


def _number(slot: int) -> str:
    """A comment follows every move, so Black's need their numbers too."""
    return f"{slot // 2}{'...' if slot % 2 else '.'}"


def _filled(phrases: Remarks) -> str:
    lines = [""]
    for piece in (piece for phrase in phrases for piece in _pieces(phrase)):
        if lines[-1] and (len(lines[-1]) + len(piece) >= _WIDTH or piece[0] == "%"):
            lines.append("")
        lines[-1] = f"{lines[-1]} {piece}".lstrip()
        if piece.endswith("\n"):
            lines[-1:] = [lines[-1].rstrip(), ""]
    return "\n".join(lines)


def _pieces(phrase: Sequence[str]) -> list[str]:
    """What stays on one line: the whole phrase if it fits, or else each token that does."""
    tokens = [f"{token}\n" if token[0] in ";%" else " ".join(token.split()) for token in phrase]
    whole = "".join(
        token if token == ")" or before == "(" else f" {token}"
        for before, token in zip(["(", *tokens], tokens, strict=False)
    )
    if len(whole) <= _WIDTH and "\n" not in whole:
        return [whole]
    return [
        piece
        for token in tokens
        for piece in (
            _COMMENT_WORD.findall(token) if token[_WIDTH:] and token[0] == "{" else [token]
        )
    ]


def usual_tags(game: Game) -> dict[str, str]:
    start = game.start
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
    tags |= {"White": game.white, "Black": game.black, "Result": game.result}
    # Not the tag `Variant`: programs refuse a game whose variant they do not know.
    tags |= {"Stochastic": start.variant, "PodarkiFormat": str(FORMAT)}
    tags["Rules"] = " ".join(f"{name}={value}" for name, value in start.rules.as_json().items())
    tags["Banks"] = _listed(start.banks)
    if start.fen != START:
        tags |= {"SetUp": "1", "FEN": start.fen}
    return tags


def _printable(text: str) -> str:
    return " ".join(_TERMINAL_CODE.sub(lambda code: " " * code[0].isspace(), text).split())


def _escaped(text: str) -> str:
    return _printable(text).replace("\\", "\\\\").replace('"', '\\"')


def _listed(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


def _entry(position: Position, roll: Roll, note: str) -> tuple[str, str]:
    move, buys = roll.action
    san = write_san(position, move) if move else "--"
    commands = [f"[%dice {_listed(roll.dice)}]"]
    if buys or roll.bids:
        commands.append(f"[%{'buy' if buys else 'sold'} {san}]")
    if roll.bids:
        commands.append(f"[%bids {_listed(roll.bids)}]")
    if roll.overbid is not None:
        commands.append(f"[%overbid {roll.overbid}]")
    if move:
        commands.append(f"[%banks {_listed(position.banks_after(roll))}]")
    return san if roll.played else "--", f"{{{' '.join([*commands, note]).rstrip()}}}"
