"""Chess puzzles: a position and its dice. Bids and offers make none."""

from collections.abc import Iterator

from podarki.cli.chess.session import ChessSession, settings_of
from podarki.cli.table.puzzles import WEAK_PLAYER, PuzzleSession
from podarki.cli.table.session import Settings
from podarki.cli.table.talk import HUMAN
from podarki.solvers.chess import Position, Rules
from podarki.solvers.chess.state import View


def puzzle_of(view: View) -> Settings | None:
    position = view.position
    puzzle = {**position.as_json(), "dice": sorted(view.dice), "rules": position.rules.as_json()}
    return puzzle if view.phase == "action" else None


class _Posed(ChessSession):
    def __init__(self, settings: Settings) -> None:
        rules = Rules.from_json(settings["rules"])
        position = Position.from_fen(settings["fen"], settings["banks"], settings["variant"], rules)
        super().__init__(settings_of(position, None, 1, (HUMAN, HUMAN), own_dice=False))
        self.people = [position.side]
        self.referee.roll(tuple(settings["dice"]))


class ChessPuzzles(PuzzleSession):
    name, posed_kind, answer_verbs = "chess puzzle", _Posed, ("pass", "buy")

    def self_play(self, seed: int) -> Iterator[Settings]:
        start = Position.from_fen(variant=str(self.settings.get("variant", "v1")))
        game = ChessSession(settings_of(start, None, seed, (WEAK_PLAYER,) * 2, own_dice=False))
        return filter(None, map(puzzle_of, game.blunders()))
