"""Khrendiki on the screen, and puzzles. An event is an action, or `deal` and a shuffled deck."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from podarki.cli.khrendiki.story import PlayedGame, Scoreboard, opening_line, result_lines
from podarki.cli.khrendiki.talk import (
    action_verbs,
    is_computer,
    labels,
    levels,
    people,
    people_and_players,
    person,
    typed_action,
)
from podarki.cli.khrendiki.terms import action_text
from podarki.cli.language import _
from podarki.cli.searching import Limits, whole_search
from podarki.cli.table.puzzles import WEAK_PLAYER, PuzzleSession
from podarki.cli.table.session import Settings, Told, Verb
from podarki.cli.table.talk import HUMAN
from podarki.cli.table.tutoring import TutoredSession
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.interface import SEAT_SECONDS, Entrant
from podarki.solvers.khrendiki import (
    Deal,
    Match,
    Position,
    Setup,
    decide,
    position_text,
    read_action,
    read_position,
    shuffled_deck,
    tutor,
)
from podarki.solvers.khrendiki.rules import MOST_DEALS, VERBS
from podarki.solvers.khrendiki.state import View, view_of
from podarki.solvers.records import IllegalError, InvalidError


def settings_of(
    players: Sequence[Entrant], match: Match, seed: int, one_deal: bool
) -> dict[str, Any]:
    return {
        "players": people_and_players(players),
        "levels": levels(players),
        "one_deal": one_deal,
        "seed": seed,
        **match.as_json(),
    }


class PlaySession(TutoredSession):
    name = "khrendiki play"
    tutor = tutor
    peeks, has_names = ("draw",), True

    def __init__(self, settings: Settings) -> None:
        match = Match.from_json(settings)
        self.setup, self.players = match.setup, list(settings["players"])
        self.setup.check_count("players", len(self.players))
        self.one_deal, self.seed = bool(settings["one_deal"]), int(settings["seed"])
        self.rules, self._levels = self.setup.rules, list(settings["levels"])
        self.setup.check_count("players", len(self._levels))
        self.people = [seat for seat, name in enumerate(self.players) if not is_computer(name)]
        self.board = Scoreboard(lambda: self.names, match)
        self.deals: list[Deal] = []

    @property
    def deal(self) -> Deal:
        return self.deals[-1]

    @property
    def names(self) -> list[str]:
        return labels(self.players, self._levels)

    def renamed(self, settings: Settings, seat: int, name: str) -> Settings:
        if seat not in self.people:
            raise InvalidError("computer-renamed")
        players = [person(name) if at == seat else one for at, one in enumerate(self.players)]
        people([players[at] for at in self.people])
        return {**settings, "players": players}

    @property
    def game(self) -> PlayedGame:
        return self.game_for(self.people)

    def game_for(self, seats: Collection[int]) -> PlayedGame:
        """One who has no seat among people learns only what all the seats know."""
        match = None if self.one_deal else self.board.opening
        readers = seats or range(self.setup.seats * bool(self.people))
        return PlayedGame(self.deals, self.names, match, list(readers))

    def whose(self, event: str) -> Collection[int]:
        # A new deal follows the showing of every hand.
        return self.people if event.startswith("deal") else [self.deal.seat]

    def count(self) -> int:
        return sum(deal.count for deal in self.deals)

    def position(self) -> Position:
        """What the person to act can see."""
        if not self.deal.over and self.deal.seat not in self.people:
            raise IllegalError("not-your-turn")
        return self.deal.position()

    def deciding(self) -> View | None:
        if not self.deals or self.deal.over:
            return None
        return view_of(
            self.deal.as_struct(), self.setup, None if self.one_deal else self.board.match
        )

    def worded(self, event: str) -> str:
        return event and action_text(read_action(event))

    def verbs(self) -> Sequence[Verb]:
        return action_verbs(self.understand)

    def understand(self, line: str) -> Iterator[str]:
        if not self.is_over():
            self.position()
        yield str(typed_action(line, self.deal))

    def automatic(self) -> str | None:
        if not self.deals or self.deal.over:
            deck = shuffled_deck(self.setup, self.seed, 0, len(self.deals))
            return " ".join(["deal", *card_names(deck)])
        if self.deal.seat in self.people:
            return None
        # A stream of its own for each decision, so that undo and resume change nothing.
        seed = self.seed + (len(self.deals) << 8 | len(self.deal.actions)) * 2**32
        player, match = self.players[self.deal.seat], self.match_in_view()
        with whole_search(Limits(None if callable(player) else SEAT_SECONDS)) as budget:
            action = decide(self.deal.position(), player, match, seed=seed, budget=budget)
        return str(action)

    def apply(self, event: str) -> Told:
        word, *cards = event.split()
        if word == "deal":
            if self.deals and (not self.deal.over or self.is_over()):
                raise ValueError(event)
            deal = Deal(self.setup, list(map(card_named, cards)), self.board.match.first)
            self.deals.append(deal)
            number = len(self.deals)
            return lambda _seats: "\n" + opening_line(deal, number, self.names)
        before, action = self.deal, read_action(event)
        self.deals[-1] = after = before.play(action)
        if after.over and not self.one_deal:
            self.board.enter(after.scores, after.outright)
        return partial(self._news, len(self.deals), before, after)

    def _news(self, number: int, before: Deal, after: Deal, seats: Collection[int]) -> str:
        lines = [self.game_for(seats).line(after, before, after.actions[-1], after)]
        if after.over:
            lines += [*result_lines(after, self.names), *self.board.news(number)]
        return "\n".join(lines)

    def is_over(self) -> bool:
        if not self.deals or not self.deal.over:
            return False
        unwatched = not self.people and len(self.deals) >= MOST_DEALS
        return self.one_deal or unwatched or bool(self.board.match.winners)

    def as_json(self) -> Mapping[str, Any]:
        finished = [deal for deal in self.deals if deal.over]
        awaits_person = not self.deal.over and self.deal.seat in self.people
        return {
            "players": list(map(str, self.players)),
            "seed": self.seed,
            "deals": [{"index": index, **deal.as_json()} for index, deal in enumerate(finished)],
            "position": position_text(self.position()) if awaits_person else None,
            **self.board.as_json(),
            **({"winners": self.deal.winners} if self.one_deal else {}),
        }

    def match_in_view(self) -> Match | None:
        return None if self.one_deal else self.board.match.seen_from(self.deal.seat)


def puzzle_of(view: View) -> Settings:
    """It holds only what its seat sees, and the standing of the match."""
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
