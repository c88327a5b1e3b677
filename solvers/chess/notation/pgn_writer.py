"""Writes a game as PGN, with the dice, banks and bids in comment commands."""

import re
from collections.abc import Mapping, Sequence

from podarki.solvers.chess.game import Game
from podarki.solvers.chess.notation.fen import START
from podarki.solvers.chess.notation.san import write_san
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Roll

FORMAT = 1
_WIDTH = 79


def write_pgn(game: Game, tags: Mapping[str, str] | None = None, notes: Sequence[str] = ()) -> str:
    """`tags` are added to the usual ones, and `notes` to the comments of the rolls, in order."""
    words, slot = ["1..."] * (game.start.side and bool(game.rolls)), game.start.side
    for index, roll in enumerate(game.rolls):
        position = game.positions[index]
        note = re.sub("[{}]", "", notes[index]) if index < len(notes) else ""
        # After a double the other side's turn is filled, so that any PGN program can follow.
        entries = ["-- {[%skip]}"] * (slot % 2 != position.side) + [_entry(position, roll, note)]
        for entry in entries:
            words.append(entry if slot % 2 else f"{slot // 2 + 1}. {entry}")
            slot += 1
    lines = [""]
    for word in [*words, game.result]:
        if lines[-1] and len(lines[-1]) + len(word) >= _WIDTH:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    header = [f'[{name} "{_escaped(text)}"]' for name, text in _tags(game, tags or {}).items()]
    return "\n".join([*header, "", *lines, ""])


def _tags(game: Game, extra: Mapping[str, str]) -> dict[str, str]:
    start = game.start
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
    tags |= {"White": game.white, "Black": game.black, "Result": game.result}
    # Not the tag `Variant`: programs refuse a game whose variant they do not know.
    tags |= {"Stochastic": start.variant, "PodarkiFormat": str(FORMAT)}
    tags["Rules"] = " ".join(f"{name}={value}" for name, value in start.rules.as_json().items())
    tags["Banks"] = _listed(start.banks)
    if start.fen != START:
        tags |= {"SetUp": "1", "FEN": start.fen}
    return {**tags, **extra}


def _escaped(text: str) -> str:
    return " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"')


def _listed(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


def _entry(position: Position, roll: Roll, note: str) -> str:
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
    return f"{san if roll.played else '--'} {{{' '.join([*commands, note]).rstrip()}}}"
