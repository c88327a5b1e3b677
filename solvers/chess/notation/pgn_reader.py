"""Reads PGN that carries the dice. Every roll is checked against the rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

from podarki.solvers.budget import Budget
from podarki.solvers.chess.game import RESULTS, Game
from podarki.solvers.chess.notation.amounts import read_banks, read_dice, read_sum, read_sums
from podarki.solvers.chess.notation.pgn_annotation import WrittenGame
from podarki.solvers.chess.notation.pgn_encodings import pgn_text
from podarki.solvers.chess.notation.pgn_scripts import (
    MAX_PGN_MOVES,
    Entry,
    Script,
    Written,
    scripts,
)
from podarki.solvers.chess.notation.pgn_writer import FORMAT, PASSES, is_skip
from podarki.solvers.chess.notation.san import (
    has_russian_piece,
    is_move,
    read_move,
    read_move_among,
)
from podarki.solvers.chess.notation.signs import read_score
from podarki.solvers.chess.position import Position
from podarki.solvers.chess.rules import Action, Roll, Rules
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError
from podarki.solvers.typed_text import contradictions

# A usual game is read whatever the budget, so that its review can say how far it came.
_ROLLS_BETWEEN_CHECKS = 1000
_GAMES_BETWEEN_CHECKS = 100


class Pgn:
    """The games of a PGN text. `default` stands in for the tags that a game lacks.

    A damaged game raises its error, and the same iterator then goes on to the next. A spent
    `budget` ends the reading of a very long game or file, with the error `pgn-stopped`.
    """

    def __init__(
        self, source: str | bytes, default: Position | None = None, *, budget: Budget | None = None
    ) -> None:
        self._text = pgn_text(source)
        self._default = default or Position.from_fen()
        self._budget = budget or Budget()

    def __iter__(self) -> Iterator[Game]:
        return map(self._game, scripts(self._text))

    def game(self, number: int = 1) -> tuple[Game, bool]:
        """One game, counted from 1, and whether more follow. The others are not checked."""
        script, remaining = self._find(number)
        return self._game(script), any(remaining)

    def _find(self, number: int) -> tuple[Script, Iterator[Script]]:
        remaining, count = scripts(self._text), 0
        for count, script in enumerate(remaining, 1):
            if count == number:
                return script, remaining
            if count % _GAMES_BETWEEN_CHECKS == 0:
                self._check_budget()
        raise InvalidError("pgn-no-such-game" if count else "pgn-empty", number=number, count=count)

    def _check_budget(self) -> None:
        if self._budget.spent():
            raise PodarkiError("pgn-stopped")

    @contextmanager
    def _placing(self, at: int, roll: int | None = None) -> Iterator[None]:
        try:
            yield
        except PodarkiError as error:
            line, column = self._text.count("\n", 0, at) + 1, at - self._text.rfind("\n", 0, at)
            reason = error.reason.as_json()
            raise type(error)("pgn", line=line, column=column, roll=roll, reason=reason) from None

    def _start(self, tags: dict[str, Written]) -> Position:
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
                    rules = _rules(text) if name == "rules" else rules
                    start = Position.from_fen(fen, banks, variant, rules)
        return start

    def _game(self, script: Script) -> Game:
        if script.fault:
            reason, at = script.fault
            with self._placing(at):
                raise InvalidError(reason.code, **reason.fields)
        position = start = self._start(script.tags)
        rolls: list[Roll] = []
        positions = [start]
        russian = any(has_russian_piece(entry.move.text) for entry in script.entries)
        for entry, following in zip_longest(script.entries, script.entries[1:]):
            written, commands = entry.move, entry.commands
            if is_skip(written.text, commands):
                continue
            if following and "dice" not in commands and _is_unknown(following, after=entry):
                with self._placing(following.move.at, len(rolls) + 1):
                    raise InvalidError("chess-not-a-move", text=following.move.text[:40])
            with self._placing(written.at, len(rolls) + 1):
                rolls.append(_roll(position, written.text, commands, russian))
                position = position.after(rolls[-1])
                positions.append(position)
                if "banks" in commands and read_sums(commands["banks"]) != position.banks:
                    banks = list(position.banks)
                    raise InvalidError("pgn-banks", text=commands["banks"][:40], banks=banks)
            if len(rolls) % _ROLLS_BETWEEN_CHECKS == 0:
                self._check_budget()
        result = script.result or script.tags.get("result", Written("*", 0))
        score = read_score(result.text)
        if position.ending and score not in (None, position.score):
            with self._placing(result.at):
                raise InvalidError("pgn-result", text=result.text, result=RESULTS[position.score])
        white, black = (script.tags.get(side, ("?",))[0] for side in ("white", "black"))
        game = Game(start, tuple(rolls), white, black, None if position.ending else score)
        return game._with_positions(positions)


def written_game(games: Pgn, number: int) -> WrittenGame:
    """One game, counted from 1, with the text around it."""
    script, _remaining = games._find(number)
    return WrittenGame(games._game(script), games._text, script)


def has_several(games: Pgn) -> bool:
    first, remaining = games._find(1)
    # An endless game is refused without looking for its end.
    return len(first.entries) < MAX_PGN_MOVES and any(remaining)


def read_pgn(source: str | bytes, default: Position | None = None) -> Game:
    """The first game of a PGN text."""
    return Pgn(source, default).game()[0]


def _rules(text: str) -> Rules:
    for contradiction in contradictions(text.split()):
        raise InvalidError(contradiction.code, **contradiction.fields)
    return Rules.parse(text.split())


def _is_unknown(mark: Entry, after: Entry) -> bool:
    """Whether an unknown mark stands between a move and its dice."""
    was_move, is_one = (
        is_move(e.move.text) or e.move.text.lower() in PASSES for e in (after, mark)
    )
    return was_move and not is_one


def _roll(position: Position, text: str, commands: dict[str, str], russian: bool) -> Roll:
    if position.ending:
        raise IllegalError("chess-over")
    dice = read_dice(commands["dice"]) if "dice" in commands else None
    buys = "buy" in commands
    played = None
    if text.lower() not in PASSES:
        played = read_move_among(position, text, None if buys else dice, russian)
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
