"""Puzzles of Khrest: to lay the turned card so that a win stays sure. The stock is blinded."""

import random
from collections.abc import Iterator

from podarki.cli.khrest.advice import Adviser, layings, prospect_of
from podarki.cli.khrest.sessions import KhrestSession, play_settings
from podarki.cli.table.puzzles import PuzzleSession
from podarki.cli.table.session import Settings
from podarki.solvers.khrest import Position
from podarki.solvers.khrest.blind.hints import blinded
from podarki.solvers.khrest.notation import numbered_deal

_DECK = 24
_LONGEST_ANSWER = 7


def puzzle_of(position: Position) -> Settings:
    return play_settings(blinded(position), None)


class _Posed(KhrestSession):
    def has_clear_answer(self) -> bool:
        """A short way is safe, and of the card's own moves at most one is; another may be fatal."""
        position = self.position
        prospects = [prospect_of(position.play(move)) for move in layings(position)]
        if sum(one.safe for one in prospects) > 1 or not any(one.fatal for one in prospects):
            return False
        advice = Adviser().advice(position)
        return advice.safe and len(advice.plan) <= _LONGEST_ANSWER


class KhrestPuzzles(PuzzleSession):
    name, posed_kind = "khrest puzzle", _Posed

    def self_play(self, seed: int) -> Iterator[Settings]:
        """Of one who lays each card wherever it fits."""
        position, rng = Position.of(numbered_deal(seed, _DECK)), random.Random(seed)
        while moves := layings(position):
            yield puzzle_of(position)
            position = position.play(rng.choice(moves))
