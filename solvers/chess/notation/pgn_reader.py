"""Reads PGN that carries the dice. Every roll is checked against the rules."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from podarki.solvers.chess.game import RESULTS, Game
from podarki.solvers.chess.notation.amounts import read_banks, read_dice, read_sum, read_sums
from podarki.solvers.chess.notation.pgn_writer import FORMAT
from podarki.solvers.chess.notation.san import read_move
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Action, Roll, Rules
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError
from podarki.solvers.typed_text import as_text

MAX_PGN_BYTES = 20_000_000
MAX_PGN_MOVES = 20_000

_TOKEN = re.compile(
    r"""(?P<tag>\[\s*(?P<name>\w+)\s+"(?P<value>(?:[^"\\\n]|\\.)*)"\s*\])
    | (?P<comment>\{[^}]*\}|;[^\n]*)
    | (?P<result>(?:1[-–—]0|0[-–—]1|1/2[-–—]1/2|½[-–—]½|\*)(?![^\s)]))
    | (?P<ignored>^%[^\n]*|\$\d+|\d{1,9}\s?[.…]+|[.…]+|[!?]+|e\.p\.)
    | (?P<bracket>[()])
    | (?P<move>[^\s{}();$]+)
    | (?P<stray>\S)""",
    re.VERBOSE | re.MULTILINE,
)
_COMMAND = re.compile(r"\[%(\w++)([^\[\]]*+)\]")
_PASSES = ("--", "z0", "0000", "pass", "пас", "—", "–")
_SCORES = {result: score for score, result in RESULTS.items()}


class _Written(NamedTuple):
    text: str
    at: int


@dataclass
class _Script:
    """One game, cut up but not yet understood."""

    tags: dict[str, _Written] = field(default_factory=dict)
    moves: list[tuple[_Written, dict[str, str]]] = field(default_factory=list)
    result: _Written | None = None


class Pgn:
    """The games of a PGN text. `default` stands in for the tags that a game lacks."""

    def __init__(self, source: str | bytes, default: Position | None = None) -> None:
        self._text = as_text(source, MAX_PGN_BYTES)
        self._default = default or Position.from_fen()

    def __iter__(self) -> Iterator[Game]:
        return map(self._game, self._scripts())

    def game(self, number: int = 1) -> tuple[Game, bool]:
        """One game, counted from 1, and whether more follow. The others are not checked."""
        scripts, count = self._scripts(), 0
        for count, script in enumerate(scripts, 1):
            if count == number:
                game = self._game(script)
                try:
                    return game, next(scripts, None) is not None
                except PodarkiError:
                    return game, True
        raise InvalidError("pgn-no-such-game" if count else "pgn-empty", number=number, count=count)

    @contextmanager
    def _placing(self, at: int, roll: int | None = None) -> Iterator[None]:
        try:
            yield
        except PodarkiError as error:
            line, column = self._text.count("\n", 0, at) + 1, at - self._text.rfind("\n", 0, at)
            reason = error.reason.as_json()
            raise type(error)("pgn", line=line, column=column, roll=roll, reason=reason) from None

    def _scripts(self) -> Iterator[_Script]:
        script, variations = _Script(), list[int]()
        for token in _TOKEN.finditer(self._text):
            kind, written = token.lastgroup, _Written(token[0], token.start())
            if kind == "stray" or (token[0] == ")" and not variations):
                self._refuse_bracket(written)
            elif token[0] == "(":
                variations.append(written.at)
            elif token[0] == ")":
                variations.pop()
            elif variations:
                continue
            elif kind == "tag":
                if script.moves:
                    yield script
                    script = _Script()
                value = re.sub(r"\\(.)", r"\1", token["value"])
                script.tags[token["name"].lower()] = _Written(value, written.at)
            elif kind == "move":
                if len(script.moves) == MAX_PGN_MOVES:
                    with self._placing(written.at):
                        raise InvalidError("pgn-too-long", most=MAX_PGN_MOVES)
                script.moves.append((written, {}))
            elif kind == "comment" and script.moves:
                commands = _COMMAND.findall(token[0])
                script.moves[-1][1].update((name.lower(), text.strip()) for name, text in commands)
            elif kind == "result":
                script.result = written
                yield script
                script = _Script()
        if variations:
            self._refuse_bracket(_Written("(", variations[0]))
        if script.moves or script.tags:
            yield script

    def _refuse_bracket(self, bracket: _Written) -> None:
        with self._placing(bracket.at):
            raise InvalidError("pgn-bracket", text=bracket.text)

    def _start(self, tags: dict[str, _Written]) -> Position:
        default = self._default
        fen, banks, variant, rules = default.fen, default.banks, default.variant, default.rules
        start = default
        for name, (text, at) in tags.items():
            with self._placing(at):
                if name == "podarkiformat" and text != str(FORMAT):
                    raise InvalidError("pgn-format", version=text[:20])
                if name in ("fen", "banks", "stochastic", "rules"):
                    fen = text if name == "fen" else fen
                    banks = read_banks(text) if name == "banks" else banks
                    variant = text.strip().lower() if name == "stochastic" else variant
                    rules = Rules.parse(text.split()) if name == "rules" else rules
                    start = Position.from_fen(fen, banks, variant, rules)
        return start

    def _game(self, script: _Script) -> Game:
        position = start = self._start(script.tags)
        rolls: list[Roll] = []
        for written, commands in script.moves:
            if written.text.lower() in _PASSES and "skip" in commands:
                continue
            with self._placing(written.at, len(rolls) + 1):
                rolls.append(_roll(position, written.text, commands))
                position = position.after(rolls[-1])
                if "banks" in commands and read_sums(commands["banks"]) != position.banks:
                    banks = list(position.banks)
                    raise InvalidError("pgn-banks", text=commands["banks"][:40], banks=banks)
        result = script.result or script.tags.get("result", _Written("*", 0))
        score = _SCORES.get(re.sub("[–—]", "-", result.text).replace("½", "1/2"))
        if position.ending and score not in (None, position.score):
            with self._placing(result.at):
                raise InvalidError("pgn-result", text=result.text, result=RESULTS[position.score])
        white, black = (script.tags.get(side, ("?",))[0] for side in ("white", "black"))
        return Game(start, tuple(rolls), white, black, None if position.ending else score)


def read_pgn(source: str | bytes, default: Position | None = None) -> Game:
    """The first game of a PGN text."""
    return Pgn(source, default).game()[0]


def _roll(position: Position, text: str, commands: dict[str, str]) -> Roll:
    if position.ending:
        raise IllegalError("chess-over")
    dice = read_dice(commands["dice"]) if "dice" in commands else None
    buys = "buy" in commands
    played = None if text.lower() in _PASSES else read_move(position, text, None if buys else dice)
    if dice is None:
        raise InvalidError("pgn-no-dice", text=text[:20])
    announced = commands.get("buy") or commands.get("sold")
    move = read_move(position, announced) if announced else played
    bids = read_sums(commands["bids"]) if "bids" in commands else ()
    overbid = read_sum(commands["overbid"]) if "overbid" in commands else None
    roll = Roll(dice, Action(move, buys), bids, overbid)
    if roll.played != played or (buys and move is None) or ("sold" in commands and not bids):
        raise InvalidError("pgn-bids", text=text[:20])
    return roll
