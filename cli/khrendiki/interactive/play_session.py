"""Khrendiki at the interactive table. An event is an action, or `deal` and a shuffled deck."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from podarki.cli.khrendiki.interactive.scoreboard import Scoreboard
from podarki.cli.khrendiki.interactive.seats import is_computer, labels, levels, people_and_players
from podarki.cli.khrendiki.interactive.talk import action_verbs, typed_action
from podarki.cli.khrendiki.text.story import action_line, opening_line, result_lines
from podarki.cli.searching import Limits, searching, unless_stopped
from podarki.cli.table.session import Session, Settings, Verb
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrendiki import (
    Deal,
    Match,
    Position,
    decide,
    position_text,
    read_action,
    shuffled_deck,
)
from podarki.solvers.khrendiki.rules import MOST_DEALS
from podarki.solvers.records import IllegalError


def settings_of(players: Sequence[str], match: Match, seed: int, one_deal: bool) -> Settings:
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
        self.names = labels(self.players, settings.get("levels", ()))
        self.people = [seat for seat, name in enumerate(self.players) if not is_computer(name)]
        self.board = Scoreboard(self.names, match)
        self.deals: list[Deal] = []

    @property
    def deal(self) -> Deal:
        return self.deals[-1]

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
        # Between several people, the screen is everyone's.
        tell_draw = self.people in ([before.seat], [])
        lines = [action_line(before, action, after, self.names, tell_draw=tell_draw)]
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
            "players": self.players,
            "seed": self.seed,
            "deals": [{"index": index, **deal.as_json()} for index, deal in enumerate(finished)],
            "position": None if self.deal.over else position_text(self.deal.position()),
            **self.board.as_json(),
            **({"winners": self.deal.winners} if self.one_deal else {}),
        }

    def match_in_view(self) -> Match | None:
        return None if self.one_deal else self.board.match.seen_from(self.deal.seat)
