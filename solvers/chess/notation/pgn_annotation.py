"""Adds notes to one game of a PGN text, and keeps everything that was there."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from podarki.solvers.chess.game import Game
from podarki.solvers.chess.notation.pgn_scripts import COMMAND, Script
from podarki.solvers.chess.notation.pgn_writer import (
    COMMANDS,
    Remarks,
    is_skip,
    movetext,
    tag_section,
    usual_tags,
)
from podarki.solvers.chess.notation.signs import GLYPHS

_OUR_NAME = "podarki"
_CLOSING_COMMENT = re.compile(r"[ \t]*\n?[ \t]*[{;]")


@dataclass(frozen=True)
class WrittenGame:
    """A game, and its place in a text."""

    game: Game
    text: str
    script: Script

    def annotated(self, tags: Mapping[str, str], notes: Sequence[str]) -> str:
        """The whole text, with this game in export format. `tags` and `notes` are `write_pgn`'s.

        The game keeps its own tags, comments, glyphs and variations, and the others stay as they
        are. Of an earlier annotation, the commands that the notes set again are replaced.
        """
        all_tags = self._tags(tags)
        counter = all_tags.get("FEN", "").rpartition(" ")[2]
        first_number = max(1, int(counter)) if re.fullmatch("[0-9]{1,6}", counter) else 1
        moves = movetext(self.game, notes, self._remarks(notes), first_number)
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

    def _remarks(self, notes: Sequence[str]) -> list[Remarks]:
        """Those before the first roll, and after each."""
        kept = [[_exported(remark) for remark in self.script.foreword]]
        for entry in self.script.entries:
            if not is_skip(entry.move.text, entry.commands):
                kept.append([])
            note = notes[len(kept) - 2] if 0 <= len(kept) - 2 < len(notes) else ""
            kept[-1] += [_without_ours(_exported(remark), note) for remark in entry.remarks]
        return [list(filter(None, remarks)) for remarks in kept]


def _is_restated(name: str, value: str, ours: Mapping[str, str]) -> bool:
    """Whether our tag says the same, in the form that every program reads."""
    if name == "FEN" and name in ours:
        fields = value.split()
        return len(fields) != 6 or fields[:3] != ours[name].split()[:3] or not fields[5].isdecimal()
    return ours[name] != "*" if name == "Result" else name in ("Stochastic", "Rules", "Banks")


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
    anew = {*COMMANDS, *(name.lower() for name, _value in COMMAND.findall(note))}
    rest = COMMAND.sub(lambda found: "" if found[1].lower() in anew else found[0], remark[0][1:-1])
    rest, verdict = " ".join(rest.split()), " ".join(COMMAND.sub("", note).split())
    rest = rest.removeprefix(verdict).lstrip() if f"{rest} ".startswith(f"{verdict} ") else rest
    return [f"{{{rest}}}"] if rest else []
