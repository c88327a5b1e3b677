"""Games as PGN, with the dice, banks and bids in comment commands: written, annotated and read.

On reading, every roll is checked against the rules.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from operator import attrgetter

from podarki.solvers.budget import Budget
from podarki.solvers.chess.fen import START, has_board
from podarki.solvers.chess.game import RESULTS, Game, Position
from podarki.solvers.chess.notation import (
    has_russian_piece,
    is_move,
    read_banks,
    read_dice,
    read_move,
    read_sum,
    read_sums,
    write_san,
)
from podarki.solvers.chess.pgn_syntax import (
    COMMAND,
    GLYPHS,
    MAX_PGN_MOVES,
    Entry,
    Script,
    looks_like_pgn,
    pgn_text,
    read_score,
    scripts,
)
from podarki.solvers.chess.rules import Action, Banks, Roll, Rules
from podarki.solvers.house_rules import contradictions
from podarki.solvers.records import IllegalError, InvalidError, PodarkiError, Record, record

_FORMATS = ("1", "2")
"""The second adds `[%corrected]`. A game is written in the first that can hold it."""
_COMMANDS = ("dice", "buy", "sold", "bids", "overbid", "banks", "corrected", "skip")

MOST_POSITIONS = 10_000

Remarks = Sequence[Sequence[str]]
"""Glyphs, comments and variations, each as its tokens."""

_WIDTH = 79
_COMMENT_WORD = re.compile(r"\{?\[%[^\[\]\n]{1,70}\]\}?(?!\S)|\S+(?:\s+%\S*)*")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_OUR_NAME = "podarki"
_CLOSING_COMMENT = re.compile(r"[ \t]*\n?[ \t]*[{;]")
# A usual game is read whatever the budget, so that its review can say how far it came.
_ROLLS_BETWEEN_CHECKS = 1000
_GAMES_BETWEEN_CHECKS = 100
_BANKS = re.compile(r"(?<=[\s;,])(?:banks|банки)\b[:=]?([^;]*);?", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')


def write_pgn(game: Game, tags: Mapping[str, str] | None = None, notes: Sequence[str] = ()) -> str:
    """`tags` are added to the usual ones, and `notes` to the comments of the rolls, in order."""
    return f"{tag_section({**usual_tags(game), **(tags or {})})}\n\n{_movetext(game, notes)}\n"


def tag_section(tags: Mapping[str, str]) -> str:
    return "\n".join(f'[{name} "{_escaped(text)}"]' for name, text in tags.items())


def _movetext(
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
    tags |= {
        "Stochastic": start.variant,
        "PodarkiFormat": _FORMATS[any(roll.corrected for roll in game.rolls)],
    }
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
    if roll.corrected:
        commands.append(f"[%corrected {_listed(roll.corrected)}]")
    return san if roll.played else "--", f"{{{' '.join([*commands, note]).rstrip()}}}"


@dataclass(frozen=True)
class WrittenGame:
    """A game, and its place in a text."""

    game: Game
    text: str
    script: Script
    notice: Record | None = None
    """What was doubtful in it, though it could be read."""

    def annotated(self, tags: Mapping[str, str], notes: Sequence[str], stopped: str = "") -> str:
        """The whole text, with this game in export format. `tags` and `notes` are `write_pgn`'s.

        The game keeps its own tags, comments, glyphs and variations, and the others stay as they
        are. Of an earlier annotation, the commands that the notes set again are replaced.
        `stopped` says, before the first move, that the notes were cut short.
        """
        all_tags = self._tags(tags)
        counter = all_tags.get("FEN", "").rpartition(" ")[2]
        first_number = max(1, int(counter)) if re.fullmatch("[0-9]{1,6}", counter) else 1
        foreword, *afterwords = self._remarks(notes)
        foreword = [remark for remark in foreword if not remark[0].startswith("{[%stopped]")]
        foreword[:0] = [[f"{{[%stopped] {stopped}}}"]] if stopped else []
        moves = _movetext(self.game, notes, [foreword, *afterwords], first_number)
        before, after = self.text[: self.script.start], self.text[self.script.stop :]
        if _CLOSING_COMMENT.match(after):  # Apart, other programs would take it for a game.
            moves, after = f"{moves}\n{after.strip()}", ""
        parts = (before.rstrip(), tag_section(all_tags), moves, after.strip())
        return "\n\n".join(filter(None, parts)) + "\n"

    def _tags(self, added: Mapping[str, str]) -> dict[str, str]:
        tags = usual_tags(self.game)
        usual_names = {name.lower(): name for name in (*tags, *added)}
        for key, (value, _at) in self.script.tags.items():
            name = usual_names.get(key, self.script.tag_names[key])
            if not _is_restated(name, value, tags):
                tags[name] = value
        for name, value in added.items():
            if tags.get(name, "?") in ("", "?") or tags[name].startswith(_OUR_NAME):
                tags[name] = value
        return tags

    def _remarks(self, notes: Sequence[str]) -> list[list[list[str]]]:
        """Those before the first roll, and after each."""
        kept = [[_exported(remark) for remark in self.script.foreword]]
        for entry in self.script.entries:
            if not entry.is_skip:
                kept.append([])
            note = notes[len(kept) - 2] if 0 <= len(kept) - 2 < len(notes) else ""
            kept[-1] += [_without_ours(_exported(remark), note) for remark in entry.remarks]
        return [list(filter(None, remarks)) for remarks in kept]


def _is_restated(name: str, value: str, ours: Mapping[str, str]) -> bool:
    """Whether our tag says the same, in the form that every program reads."""
    if name == "FEN" and name in ours:
        fields = value.split()
        return len(fields) != 6 or fields[:3] != ours[name].split()[:3] or not fields[5].isdecimal()
    return (
        ours[name] != "*"
        if name == "Result"
        else name in ("Stochastic", "Rules", "Banks", "PodarkiFormat")
    )


def _exported(remark: list[str]) -> list[str]:
    first = remark[0]
    if first in GLYPHS:
        return [f"${GLYPHS[first]}"]
    if first[0] in "!?":
        return [f"{{{first}}}"]
    return [
        f"{{{token.removeprefix(';').strip()}}}"
        if token[0] in ";<" and not re.search("[{}]", token)
        else token
        for token in remark
    ]


def _without_ours(remark: list[str], note: str) -> list[str]:
    """A comment, less what is written anew for its roll."""
    if not remark[0].startswith("{"):
        return remark
    anew = {*_COMMANDS, *(name.lower() for name, _value in COMMAND.findall(note))}
    rest = COMMAND.sub(lambda found: "" if found[1].lower() in anew else found[0], remark[0][1:-1])
    rest, verdict = " ".join(rest.split()), " ".join(COMMAND.sub("", note).split())
    rest = rest.removeprefix(verdict).lstrip() if f"{rest} ".startswith(f"{verdict} ") else rest
    return [f"{{{rest}}}"] if rest else []


class ReadingStoppedError(PodarkiError):
    """The budget was spent while a very long game or file was being read."""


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
        return map(attrgetter("game"), map(self._read, scripts(self._text)))

    def _check_budget(self) -> None:
        if self._budget.spent():
            raise ReadingStoppedError("pgn-stopped")

    @contextmanager
    def _placing(self, at: int, roll: int | None = None) -> Iterator[None]:
        try:
            yield
        except PodarkiError as error:
            line, column = self._text.count("\n", 0, at) + 1, at - self._text.rfind("\n", 0, at)
            reason = error.reason.as_json()
            raise type(error)("pgn", line=line, column=column, roll=roll, reason=reason) from None

    def _start(self, script: Script) -> Position:
        if script.fault:
            reason, at = script.fault
            with self._placing(at):
                raise InvalidError(reason.code, **reason.fields)
        default = self._default
        fen, banks, variant, rules = default.fen, default.banks, default.variant, default.rules
        start = default
        for name, (text, at) in script.tags.items():
            with self._placing(at):
                if name == "podarkiformat" and text not in _FORMATS:
                    raise InvalidError("pgn-format", version=text[:20])
                if name in ("fen", "banks", "stochastic", "rules"):
                    fen = text if name == "fen" else fen
                    banks = read_banks(text) if name == "banks" else banks
                    variant = text.strip().lower() if name == "stochastic" else variant
                    rules = _rules(text) if name == "rules" else rules
                    start = Position.from_fen(fen, banks, variant, rules)
        return start

    def _read(self, script: Script) -> WrittenGame:
        position = start = self._start(script)
        rolls: list[Roll] = []
        positions = [start]
        russian = any(has_russian_piece(entry.move.text) for entry in script.entries)
        for entry, following in zip_longest(script.entries, script.entries[1:]):
            if entry.is_skip:
                continue
            commands = entry.commands
            if following and "dice" not in commands and _is_unknown(following, after=entry):
                with self._placing(following.move.at, len(rolls) + 1):
                    raise InvalidError("chess-not-a-move", text=following.move.text[:40])
            with self._placing(entry.move.at, len(rolls) + 1):
                rolls.append(_roll(position, entry, russian))
                before, position = position, position.after(rolls[-1])
                positions.append(position)
                banks = before.banks_after(rolls[-1]) if rolls[-1].corrected else position.banks
                if "banks" in commands and read_sums(commands["banks"]) != banks:
                    raise InvalidError("pgn-banks", text=commands["banks"][:40], banks=list(banks))
            if len(rolls) % _ROLLS_BETWEEN_CHECKS == 0:
                self._check_budget()
        score, notice = self._result(script, position)
        white, black = (script.tags.get(side, ("?",))[0] for side in ("white", "black"))
        game = Game(start, tuple(rolls), white, black, None if position.ending else score)
        return WrittenGame(game._with_positions(positions), self._text, script, notice)

    def _result(self, script: Script, last: Position) -> tuple[float | None, Record | None]:
        """White's score by the movetext or else by the tag, and a notice if they disagree."""
        results = filter(None, (script.result, script.tags.get("result")))
        given = [(score, one) for one in results if (score := read_score(one.text)) is not None]
        if not given:
            return None, None
        (score, result), (tagged, _tag) = given[0], given[-1]
        if last.ending and score != last.score:
            with self._placing(result.at):
                raise InvalidError("pgn-result", text=result.text, result=RESULTS[last.score])
        notice = record("pgn-two-results", tag=RESULTS[tagged], moves=RESULTS[score])
        return score, notice if tagged != score else None


class PgnFile(Pgn):
    """The same with the text around each game, for notes and notices; or as a book of starts."""

    def written(self, number: int = 1) -> WrittenGame:
        """One game, counted from 1, with the text around it."""
        return self._read(self._find(number)[0])

    def _find(self, number: int) -> tuple[Script, Iterator[Script]]:
        remaining, count = scripts(self._text), 0
        for count, script in enumerate(remaining, 1):
            if count == number:
                return script, remaining
            if count % _GAMES_BETWEEN_CHECKS == 0:
                self._check_budget()
        raise InvalidError("pgn-no-such-game" if count else "pgn-empty", number=number, count=count)

    def each_written(self) -> Iterator[WrittenGame]:
        return map(self._read, scripts(self._text))

    def holding(self, game: Game) -> WrittenGame | None:
        """The last of its games that is this one."""
        found = None
        for script in scripts(self._text):
            if sum("dice" in entry.commands for entry in script.entries) == len(game.rolls):
                with suppress(PodarkiError):
                    found = written if (written := self._read(script)).game == game else found
        return found

    def has_several(self) -> bool:
        first, remaining = self._find(1)
        # An endless game is refused without looking for its end.
        return len(first.entries) < MAX_PGN_MOVES and any(remaining)

    def positions(self) -> tuple[Position, ...]:
        """The end of each game or, in a text that holds no games, the FEN on each line."""
        numbered = enumerate(map(str.strip, self._text.splitlines()), 1)
        lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
        if not lines:
            raise InvalidError("chess-no-positions")
        has_games = any(looks_like_pgn(line) and not has_board(line) for _number, line in lines)
        games = list(islice(scripts(self._text), MOST_POSITIONS + 1)) if has_games else []
        if len(games or lines) > MOST_POSITIONS:
            raise InvalidError("chess-too-many-positions", most=MOST_POSITIONS)
        if games:
            return tuple(map(self._last_position, games))
        return tuple(_position(number, line, self._default) for number, line in lines)

    def _last_position(self, script: Script) -> Position:
        """In a book of openings, the moves need no dice, and leave the banks alone."""
        if any("dice" in entry.commands for entry in script.entries):
            return self._read(script).game.positions[-1]
        position = self._start(script)
        russian = any(has_russian_piece(entry.move.text) for entry in script.entries)
        for entry in script.entries:
            with self._placing(entry.move.at):
                move = (
                    None if entry.passes else read_move(position, entry.move.text, russian=russian)
                )
                position = position.moved(move)
        return position


def read_pgn(source: str | bytes, default: Position | None = None) -> Game:
    """The first game of a PGN text."""
    return PgnFile(source, default).written().game


def _rules(text: str) -> Rules:
    for contradiction in contradictions(text.split()):
        raise InvalidError(contradiction.code, **contradiction.fields)
    return Rules.parse(text.split())


def _is_unknown(mark: Entry, after: Entry) -> bool:
    """Whether an unknown mark stands between a move and its dice."""
    was_move, is_one = (entry.passes or is_move(entry.move.text) for entry in (after, mark))
    return was_move and not is_one


def _two_sums(text: str) -> Banks:
    match read_sums(text):
        case (white, black):
            return white, black
    return read_banks(text)


def _roll(position: Position, entry: Entry, russian: bool) -> Roll:
    text, commands = entry.move.text, entry.commands
    if position.ending:
        raise IllegalError("chess-over")
    dice = read_dice(commands["dice"]) if "dice" in commands else None
    buys = "buy" in commands
    played = None
    if not entry.passes:
        played = read_move(position, text, None if buys else dice, russian=russian)
    if dice is None:
        raise InvalidError("pgn-no-dice", text=text[:20])
    announced = commands.get("buy") or commands.get("sold")
    move = read_move(position, announced) if announced else played
    bids = read_sums(commands["bids"]) if "bids" in commands else ()
    overbid = read_sum(commands["overbid"]) if "overbid" in commands else None
    corrected = _two_sums(commands["corrected"]) if "corrected" in commands else None
    roll = Roll(dice, Action(move, buys), bids, overbid, corrected)
    if roll.played != played or (buys and move is None) or ("sold" in commands and not bids):
        raise InvalidError("pgn-bids", text=text[:20])
    return roll


def _position(number: int, line: str, default: Position) -> Position:
    """A FEN or an EPD, perhaps with its `banks W,B`. `#` begins a comment."""
    # An EPD's quoted comment may hold any word.
    unquoted = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), line).partition(" #")[0]
    fen, banks = line[: len(unquoted)], default.banks
    try:
        if found := _BANKS.search(unquoted):
            banks = read_banks(found[1].strip())
            fen = fen[: found.start()].rstrip(", \t") + " " + fen[found.end() :]
        return Position.from_fen(fen, banks, default.variant, default.rules)
    except PodarkiError as error:
        raise InvalidError(
            "chess-position-list", line=number, reason=error.reason.as_json()
        ) from None
