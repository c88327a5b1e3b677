"""Puzzles of Khrendiki. One holds only what its seat sees, and the standing of the match."""

from collections.abc import Iterator

from podarki.cli.khrendiki.play import PlaySession, settings_of
from podarki.cli.language import _
from podarki.cli.table.puzzles import WEAK_PLAYER, PuzzleSession
from podarki.cli.table.session import Settings
from podarki.cli.table.talk import HUMAN
from podarki.solvers.khrendiki import Deal, Match, Setup, position_text, read_position
from podarki.solvers.khrendiki.rules import VERBS
from podarki.solvers.khrendiki.state import View


def puzzle_of(view: View) -> Settings:
    match = view.match.seen_from(view.seat) if view.match else Match.at(view.setup)
    return {"position": position_text(view.position), "one_deal": not view.match, **match.as_json()}


class _Posed(PlaySession):
    def __init__(self, settings: Settings) -> None:
        match = Match.from_json(settings)
        players = [HUMAN, *[WEAK_PLAYER] * (match.setup.seats - 1)]
        super().__init__(settings_of(players, match, 1, settings["one_deal"]))
        setup = match.setup
        self.deals = [Deal.at(read_position(settings["position"], setup.deck, setup.rules))]

    @property
    def names(self) -> list[str]:
        return [_("You"), *(_("Player {n}").format(n=n + 1) for n in range(1, self.setup.seats))]


class KhrendikiPuzzles(PuzzleSession):
    name, posed_kind, answer_verbs = "khrendiki puzzle", _Posed, VERBS

    def self_play(self, seed: int) -> Iterator[Settings]:
        game = PlaySession(settings_of([WEAK_PLAYER] * 2, Match.at(Setup()), seed, one_deal=True))
        return map(puzzle_of, game.blunders())
