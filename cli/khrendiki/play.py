"""Khrendiki at the interactive table. An event is an action, or `deal` and a shuffled deck."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from podarki.cli.document import Document
from podarki.cli.khrendiki.present import present_odds
from podarki.cli.khrendiki.story import PlayedGame, Scoreboard, opening_line, result_lines
from podarki.cli.khrendiki.talk import (
    action_verbs,
    is_computer,
    labels,
    levels,
    people_and_players,
    typed_action,
)
from podarki.cli.searching import Limits, searching, unless_stopped
from podarki.cli.table.session import Session, Settings, Verb
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.interface import Entrant
from podarki.solvers.khrendiki import (
    Deal,
    Match,
    Position,
    decide,
    odds,
    position_text,
    read_action,
    shuffled_deck,
)
from podarki.solvers.khrendiki.rules import MOST_DEALS
from podarki.solvers.records import IllegalError

AT_THE_TABLE = Limits(seconds=60)
"""For a hint, the odds or a review."""
_GAMES = 10_000


def settings_of(players: Sequence[Entrant], match: Match, seed: int, one_deal: bool) -> Settings:
    return {
        "players": people_and_players(players),
        "levels": levels(players),
        "one_deal": one_deal,
        "seed": seed,
        **match.as_json(),
    }


class PlaySession(Session):
    name = "khrendiki play"

    def __init__(self, settings: Settings) -> None:
        match = Match.from_json(settings)
        self.setup, self.players = match.setup, list(settings["players"])
        self.setup.check_count("players", len(self.players))
        self.one_deal, self.seed = bool(settings["one_deal"]), int(settings["seed"])
        self.names = labels(self.players, settings["levels"])
        self.people = [seat for seat, name in enumerate(self.players) if not is_computer(name)]
        self.board = Scoreboard(self.names, match)
        self.deals: list[Deal] = []

    @property
    def deal(self) -> Deal:
        return self.deals[-1]

    @property
    def game(self) -> PlayedGame:
        match = None if self.one_deal else self.board.opening
        return PlayedGame(self.deals, self.names, match, self.people)

    @property
    def person_to_act(self) -> int | None:
        return self.deal.seat if not self.deal.over and self.deal.seat in self.people else None

    @property
    def lone_person(self) -> int | None:
        return self.people[0] if len(self.people) == 1 else None

    def position(self) -> Position:
        """What the person to act can see."""
        if not self.deal.over and self.deal.seat not in self.people:
            raise IllegalError("not-your-turn")
        return self.deal.position()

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
        with searching(Limits()) as budget:
            player, match = self.players[self.deal.seat], self.match_in_view()
            action = decide(self.deal.position(), player, match, seed=seed, budget=budget)
        unless_stopped(budget)
        return str(action)

    def apply(self, event: str) -> str:
        word, *cards = event.split()
        if word == "deal":
            if self.deals and (not self.deal.over or self.is_over()):
                raise ValueError(event)
            self.deals.append(
                Deal(self.setup, list(map(card_named, cards)), self.board.match.first)
            )
            return "\n" + opening_line(self.deal, len(self.deals), self.names)
        before, action = self.deal, read_action(event)
        self.deals[-1] = after = before.play(action)
        lines = [self.game.line(after, before, action, after)]
        if after.over:
            lines += result_lines(after, self.names)
        if after.over and not self.one_deal:
            lines += self.board.enter(after.scores, after.outright)
        return "\n".join(lines)

    def is_over(self) -> bool:
        if not self.deals or not self.deal.over:
            return False
        unwatched = not self.people and len(self.deals) >= MOST_DEALS
        return self.one_deal or unwatched or bool(self.board.match.winners)

    def summary(self) -> str:
        return ", ".join(self.names) if self.one_deal else self.board.standing()

    def as_json(self) -> Mapping[str, Any]:
        finished = [deal for deal in self.deals if deal.over]
        return {
            "players": list(map(str, self.players)),
            "seed": self.seed,
            "deals": [{"index": index, **deal.as_json()} for index, deal in enumerate(finished)],
            "position": None if self.person_to_act is None else position_text(self.position()),
            **self.board.as_json(),
            **({"winners": self.deal.winners} if self.one_deal else {}),
        }

    def match_in_view(self) -> Match | None:
        return None if self.one_deal else self.board.match.seen_from(self.deal.seat)

    def present_odds(self) -> Document:
        """From the seat of the person to act, who is listed first."""
        position, match, seat = self.position(), self.match_in_view(), self.deal.seat
        with searching(AT_THE_TABLE) as budget:
            result = odds(position, match, games=_GAMES, one_deal=self.one_deal, budget=budget)
        names = self.names[seat:] + self.names[:seat]
        return present_odds(result, self.board.match.seen_from(seat), names, self.one_deal)
