"""A PGN file from bytes to scripts: games cut into tags, moves and remarks. No rule is checked.

    file     = { game | words }            words, such as a title, have no tag, number or dice
    game     = { tag } { remark } { entry } [ result ]
    entry    = [ number ] move [ piece ] { remark }        a promotion's piece may stand apart
    remark   = comment | glyph | "(" { any token } ")"     commands are in the comments

`_TOKEN` spells each of these as people write it. A game ends at its result, or at the next game's
tags. A token that fits nowhere spoils its own game, and no other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from charset_normalizer import from_bytes

from podarki.solvers.chess.game import RESULTS
from podarki.solvers.chess.notation import is_move
from podarki.solvers.records import InvalidError, Record, record
from podarki.solvers.typed_text import as_text, without_controls

_SIGNS = {
    **{1: "!", 2: "?", 3: "!! ‼", 4: "?? ⁇", 5: "!? ⁉", 6: "?! ⁈", 7: "□", 10: "=", 13: "∞ ~"},
    **{14: "⩲ += +/=", 15: "⩱ =+ =/+", 16: "± +/-", 17: "∓ -/+", 18: "+- +--", 19: "-+ --+"},
    **{22: "⨀ ⊙", 32: "⟳", 36: "↑", 40: "→", 44: "=/∞ =∞ ∞/=", 132: "⇆ ⇄", 138: "⊕"},
    **{140: "Δ ∆", 142: "⌓", 146: "N TN"},
}
GLYPHS = {
    sign.replace("-", dash): number
    for number, signs in _SIGNS.items()
    for sign in signs.split()
    for dash in "-–—−"
}
"""Each sign's number among PGN's numeric annotation glyphs."""

_TO = " ?[-‐‑–—−:] ?"
_HALF = "(?:1[/⁄]2|[½Ѕ]|0[.,]5)"  # Latin-1's ½ is Ѕ to Windows-1251, and is no word to tell by.
_SCORES = {
    1.0: rf"1{_TO}0|\+:[-–—−]",
    0.0: rf"0{_TO}1|[-–—−]:\+",
    0.5: rf"{_HALF}(?:{_TO}{_HALF})?|=:=",
    None: re.escape(RESULTS[None]),
}
_BARE_RESULT = "|".join(_SCORES.values())
_FIGURES = rf"{_BARE_RESULT}|[(\[](?:{_BARE_RESULT})[)\]]"
_IN_WORDS = {
    1.0: "(?i:ч[её]рные сдались|black resign(?:s|ed))",
    0.0: "(?i:белые сдались|white resign(?:s|ed))",
    0.5: "(?i:ничья|draw(?:n| agreed)?)",
}
_WORDS = "|".join(_IN_WORDS.values())
_RESULT = rf"{_FIGURES}|(?:{_WORDS})(?:[.,]?\s+(?:{_FIGURES}))?".replace(" ", r"\ ")
"""A pattern for any result."""


def read_score(result: str) -> float | None:
    """White's score; None for an unfinished game, and for what is no result."""
    figures = re.sub(_WORDS, "", result).strip("()[].,! \n\t")
    for score, form in _SCORES.items():
        if score is not None and re.fullmatch(form, figures):
            return score
    return next((score for score, form in _IN_WORDS.items() if re.match(form, result)), None)


MAX_PGN_BYTES = 20_000_000
MAX_PGN_MOVES = 20_000

# Windows-1252 is Latin-1, the standard's encoding, with quotes and dashes for its control codes.
_NARROW = ["utf_8", "cp1251", "cp1252"]
_WIDE = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
# A byte order mark, or a first tag. Windows PowerShell appends UTF-16 to any file.
_NEXT_GAME = re.compile(
    rb'(?=\xef\xbb\xbf|\xff\xfe.[\0\4]|\[Event )|(?:(?<=\n[\n\0])|(?<=\n\r\n))(?=\[\w+ ")',
    re.DOTALL,
)
_BETWEEN_WORDS = re.compile(rb"(?:[a-h]?[:x]?[a-h][1-8]|[^A-Za-z\x80-\xff])+")
_LOOKS_LIKE_PGN = re.compile(r'\[(?:%dice|\w{1,99} +")|(?:^|\s)1\. ?\S{1,5}[1-8]')

_PASSES = ("--", "z0", "0000", "@@@@", "null", "pass", "пас", "—", "–")

COMMAND = re.compile(r"\[%(\w++)([^\[\]]*+)\]")

_GLYPH = "|".join(map(re.escape, sorted(GLYPHS, key=len, reverse=True)))
_WORD_ENDS = r"(?![^\s{}();$,])"
_SQUARE = "(?:[a-h1-8]?[:x]?[a-hасе][1-8])"
_PIECE = "=?[QRBNФЛСК♕-♘♛-♞]"
_TOKEN = re.compile(
    rf"""(?=\S)(?:
      (?P<tag>\[\s*(?P<name>\w[\w+\#=:-]*+)\s*+(?:
          "(?P<escaped>(?:[^"\\\n]|\\.)*+)"
        | ["“”„«'](?P<loose>[^\n]*?)["“”»']
        | (?<=[ \t])(?P<bare>[^\n"\[\]]*+)
        )\s*+\])
    | (?P<comment>\{{|;[^\n]*|<[^<>\n]*+>)
    | (?P<escape>^%[^\n]*)
    | (?P<rule>^(?:```\w*+|[-=_*]{{3,}}+|\*(?:\ \*){{2,}}+)[\ \t]*+$)
    | (?P<result>(?:{_RESULT})(?:[.,!]?(?![^\s){{;\[])))
    | (?P<number>\d{{1,9}}\s?[.…]+|[1-9]\d{{0,4}}(?![-–—:/\d])|[.…]+)
    | (?P<glyph>\$\d+|[!?]+|(?!N\ {_SQUARE})(?:{_GLYPH}){_WORD_ENDS})
    | (?P<ignored>,|(?i:e\.\ ?p\.?|ep|на\ проходе|[+\#×‡]+|мат|шах|mate){_WORD_ENDS})
    | (?P<bracket>[()])
    | (?P<piece>\[{_PIECE}\])
    | (?P<stray>\[[^\n]*|[}}$])
    | (?P<move>(?:(?:Кр|[KQRBNКФЛС♔-♟])\ (?={_SQUARE}))?
        [^\s{{}}();$,]+(?:(?<=[1-8])\ [-–—:x×]\ (?i:{_SQUARE})[^\s{{}}();$,]*)?
    ))""",
    re.VERBOSE | re.MULTILINE,
)
_GLYPH_AFTER_MOVE = re.compile(rf"(?<=[\w+#×)])([!?]*+)({_GLYPH})?(?<!\w)$")
_MAY_PROMOTE = re.compile(r"[pп♙♟]?(?:[a-hасе][27]? ?[-–—:x×х]? ?)?[a-hасе][18]?\+?", re.IGNORECASE)
_PIECE_APART = re.compile(rf"{_PIECE}[+#×]*|\(=?(?![oо]-)(?:[^\W\d]|[♔-♟])[^\d{{()]{{0,20}}\)")
_PIECE_IN_BRACKETS = re.compile(rf"[\[{{<] ?({_PIECE}) ?[\]}}>]")
_TAG_LINE = re.compile(r'^[ \t]*\[\w+ +"', re.MULTILINE)
_BLANK_LINE = re.compile(r"[ \t]*\n[ \t]*\n")


class Written(NamedTuple):
    text: str
    at: int


@dataclass
class Entry:
    """A move, and all that follows it before the next."""

    move: Written
    commands: dict[str, str] = field(default_factory=dict)
    remarks: list[list[str]] = field(default_factory=list)
    """Its glyphs, comments and variations, each as its tokens."""

    @property
    def passes(self) -> bool:
        return self.move.text.lower() in _PASSES

    @property
    def is_skip(self) -> bool:
        return self.passes and "skip" in self.commands


@dataclass
class Script:
    """One game, cut up but not yet understood."""

    start: int
    stop: int = 0
    tags: dict[str, Written] = field(default_factory=dict)
    """By their names in lower case."""
    tag_names: dict[str, str] = field(default_factory=dict)
    foreword: list[list[str]] = field(default_factory=list)
    """The remarks before the first move."""
    entries: list[Entry] = field(default_factory=list)
    numbered: bool = False
    result: Written | None = None
    fault: tuple[Record, int] | None = None
    """What is wrong with its form, and where."""
    has_broken_tag: bool = False

    @property
    def is_prose(self) -> bool:
        """Whether it is only words between games, such as a title."""
        has_dice = any(entry.commands for entry in self.entries)
        has_tags = self.tags or self.has_broken_tag
        return not (has_tags or self.numbered or has_dice or (self.result and self.has_move))

    @property
    def has_move(self) -> bool:
        return any(is_move(entry.move.text) for entry in self.entries)

    def spoil(self, fault: Record, at: int) -> None:
        self.fault = self.fault or (fault, at)

    def remark(self, tokens: list[str]) -> None:
        if not self.promote("".join(tokens)):
            (self.entries[-1].remarks if self.entries else self.foreword).append(tokens)

    def promote(self, piece: str) -> bool:
        """Whether this ends the last move: a promotion's piece may stand apart, or in brackets."""
        if bracketed := _PIECE_IN_BRACKETS.fullmatch(piece):
            piece = bracketed[1]
        if not (self.entries and _PIECE_APART.fullmatch(piece)):
            return False
        entry = self.entries[-1]
        if entry.commands or not _MAY_PROMOTE.fullmatch(entry.move.text):
            return False
        piece = re.sub(r"\(=?([♔-♟]).*", r"=\1", piece)
        entry.move = Written(entry.move.text.rstrip("+") + piece, entry.move.at)
        entry.remarks = [remark for remark in entry.remarks if remark != ["="]]
        return True


def scripts(text: str) -> Iterator[Script]:
    """The games. Words around them are passed over, unless there is nothing else."""
    prose, found = None, False
    for script in _Cutter(text).cut():
        if script.is_prose and len(script.entries) < MAX_PGN_MOVES:
            prose = prose or (script if script.entries or script.fault or script.result else None)
        else:
            found = True
            yield script
    if prose and not found:
        yield prose


class _Cutter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._closing_brace = 0
        self._begin(0)

    def _begin(self, at: int) -> None:
        self._script = Script(at, at)
        self._open_brackets: list[int] = []
        self._variation: list[str] = []
        self._given = False

    def cut(self) -> Iterator[Script]:
        at = 0
        while token := _TOKEN.search(self._text, at):
            kind, written = token.lastgroup, Written(token[0], token.start())
            if token[0] == "{":
                kind, written = self._comment(written.at)
            at = written.at + len(written.text)
            if self._opens_game(token) if kind == "tag" else self._ends_title(written):
                yield from self._end(written.at)
            self._take(kind, written, token)
            self._script.stop = at
            if kind == "result" and (not self._open_brackets or _BLANK_LINE.match(self._text, at)):
                yield from self._end(at)
            elif len(self._script.entries) == MAX_PGN_MOVES and self._script.fault:
                yield from self._give()  # At once, for its end may be far.
        yield from self._end(at)

    def _end(self, at: int) -> Iterator[Script]:
        if self._open_brackets:
            self._script.spoil(record("pgn-bracket", text="("), self._open_brackets[0])
        yield from self._give()
        self._begin(at)

    def _give(self) -> Iterator[Script]:
        if not self._given:
            self._given = True
            yield self._script

    def _comment(self, at: int) -> tuple[str, Written]:
        """A comment that was never closed is a stray, and stops before the next game."""
        text = self._text
        if 0 <= self._closing_brace <= at:
            self._closing_brace = text.find("}", at)
        stop = self._closing_brace + 1 or len(text)
        game = _TAG_LINE.search(text, at, stop)
        if self._closing_brace < 0 or (game and text.find("{", game.start(), stop) >= 0):
            return "stray", Written(text[at : game.start() if game else stop], at)
        comment = text[at:stop]
        swallows_move = "{" in comment.partition("[%dice")[2].rpartition("[%dice")[0]
        return "stray" if swallows_move else "comment", Written(comment, at)

    def _opens_game(self, tag: re.Match[str]) -> bool:
        script = self._script
        if self._open_brackets:
            return bool(_TAG_LINE.match(self._text, tag.start()))
        if script.entries or not (script.tags or script.fault):
            return True
        # A game may have tags alone.
        repeated = tag["name"].lower() in script.tags
        return repeated and bool(_BLANK_LINE.match(self._text, script.stop))

    def _ends_title(self, token: Written) -> bool:
        """Whether a game with no tags begins here, below some words."""
        if token.text != "1." or self._text[token.at - 1] != "\n" or self._open_brackets:
            return False
        script = self._script
        return bool(script.entries) and not script.has_move and script.is_prose

    def _take(self, kind: str | None, written: Written, token: re.Match[str]) -> None:
        script, (text, at) = self._script, written
        if kind == "stray" or (text == ")" and not self._open_brackets and not self._numbers(at)):
            unread_tag = text[0] == "[" and text[1:2].isalpha()
            script.has_broken_tag |= unread_tag and not script.fault
            fault = record("pgn-tag", text=text[:40]) if unread_tag else None
            script.spoil(fault or record("pgn-bracket", text=text[0]), at)
        elif text == "(" or self._open_brackets:
            self._take_in_variation(written)
        elif kind == "tag":
            name, value = token["name"], token["escaped"] or token["loose"] or token["bare"] or ""
            if name.lower() == "rules" and "rules" in script.tags:  # Neither may be dropped.
                value = f"{script.tags['rules'].text} {value}"
            script.tags[name.lower()] = Written(re.sub(r'\\([\\"])', r"\1", value), at)
            script.tag_names[name.lower()] = name
        elif kind in ("move", "piece"):
            self._take_move(written)
        elif kind in ("comment", "escape", "glyph"):
            script.remark([text])
            if kind == "comment" and script.entries:
                self._take_commands(written)
        elif kind == "result":
            script.result = written
        elif kind == "number" and text in ("1.", "1...") and not script.entries:
            script.numbered = True

    def _numbers(self, bracket: int) -> bool:
        """Whether the bracket follows a move's number, as in `1) e4`."""
        return bool(re.search(r"(?:^|\s)\d+$", self._text[max(0, bracket - 6) : bracket]))

    def _take_in_variation(self, written: Written) -> None:
        self._variation.append(written.text)
        if written.text == "(":
            self._open_brackets.append(written.at)
        elif written.text == ")":
            self._open_brackets.pop()
        if not self._open_brackets:
            self._script.remark(self._variation)
            self._variation = []

    def _take_move(self, written: Written) -> None:
        script = self._script
        if len(script.entries) == MAX_PGN_MOVES:
            script.spoil(record("pgn-too-long", most=MAX_PGN_MOVES), written.at)
            return
        glyphs = _GLYPH_AFTER_MOVE.search(written.text[:99])
        move = written.text[: glyphs.start()] if glyphs else written.text
        if not script.promote(move):
            script.entries.append(Entry(Written(move, written.at)))
        for glyph in filter(None, glyphs.groups() if glyphs else ()):
            script.remark([glyph])

    def _take_commands(self, comment: Written) -> None:
        commands = self._script.entries[-1].commands
        for name, value in COMMAND.findall(comment.text):
            if name.lower() == "dice" and commands.get("dice", value.strip()) != value.strip():
                self._script.spoil(record("pgn-dice-twice"), comment.at)
            commands[name.lower()] = value.strip()


def looks_like_pgn(text: str) -> bool:
    return bool(_LOOKS_LIKE_PGN.search(text))


def pgn_text(source: str | bytes) -> str:
    """The text of the games. A stray control code spoils only its own game."""
    if len(source) > MAX_PGN_BYTES:
        raise InvalidError("input-too-large", limit=MAX_PGN_BYTES)
    text = source if isinstance(source, str) else decoded_pgn(source)
    if not looks_like_pgn(text):
        return as_text(source, MAX_PGN_BYTES)
    return without_controls(re.sub("[\u2028\u2029\x1a]", " ", text))


def decoded_pgn(data: bytes) -> str:
    return "".join(game.decode(encoding, "replace") for game, encoding in encoded_games(data))


def encoded_games(data: bytes) -> list[tuple[bytes, str]]:
    """Each game's bytes and their encoding, since files of several may have been joined."""
    return [(game, _encoding_of(game)) for game in _NEXT_GAME.split(data) if game]


def _encoding_of(game: bytes) -> str:
    # UTF-8, which we write, must never be guessed at: the library takes a lone ½ or — for Cyrillic.
    if b"\0" not in game and game.decode(errors="ignore").encode() == game:
        return "utf_8"
    # One short name is lost among a game's moves, so only the words in doubt are shown, often.
    in_doubt = [word for word in _BETWEEN_WORDS.split(game) if not word.isascii()]
    sample, encodings = (
        (game, _WIDE + _NARROW) if b"\0" in game else (b" ".join(in_doubt * 8), _NARROW)
    )
    best = from_bytes(sample, cp_isolation=encodings, threshold=1).best()
    return best.encoding if best else "utf_8"
