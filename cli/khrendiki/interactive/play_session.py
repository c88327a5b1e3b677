"""Khrendiki at the interactive table. An event is an action, or `deal` and a shuffled deck."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from podarki.cli.framework.progress import Limits
from podarki.cli.interactive.session import Session, Settings, Verb
from podarki.cli.khrendiki.commands.hint import say_hint
from podarki.cli.khrendiki.interactive.scoreboard import Scoreboard
from podarki.cli.khrendiki.interactive.seats import is_computer, labels
from podarki.cli.khrendiki.text.drawing import say_choices, say_field, say_hands
from podarki.cli.khrendiki.text.story import action_line, opening_line, result_lines
from podarki.cli.khrendiki.text.terms import setup_text
from podarki.cli.text.formats import chance, fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.output import say, say_table, say_wrapped
from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrendiki import (
    Deal,
    Match,
    decide,
    hint,
    odds,
    position_text,
    read_action,
    shuffled_deck,
)
from podarki.solvers.khrendiki.notation import VERB_SPELLINGS
from podarki.solvers.khrendiki.rules import MOST_DEALS
from podarki.solvers.records import IllegalError, InvalidError

_ACTION_HELP = {
    "flip": (N_("CELL"), N_("turn a face-down card; the cell's number alone will do")),
    "take": ("", N_("take every line")),
    "beat": (N_("CELL CARD"), N_("make a line with a card of your hand, and take it")),
    "draw": ("", N_("take the stock's top card")),
    "pass": ("", N_("leave a line or a beat, or pass once the stock is empty")),
    "pair": (N_("CELL"), N_("with a drawn joker, take the other joker and this card")),
}
_THINKING = Limits(seconds=60)


class PlaySession(Session):
    name = "khrendiki play"

    def __init__(self, settings: Settings) -> None:
        match = Match.from_json(settings)
        self.setup, self.players = match.setup, list(settings["players"])
        self.setup.check_count("players", len(self.players))
        self.one_deal, self.seed = bool(settings["one_deal"]), int(settings["seed"])
        self.names = labels(self.players)
        self.people = [seat for seat, name in enumerate(self.players) if not is_computer(name)]
        self.board = Scoreboard(self.names, match)
        self.deals: list[Deal] = []

    @property
    def deal(self) -> Deal:
        return self.deals[-1]

    def introduction(self) -> str:
        title = _("Khrendiki-Mumuliki: {table}. The cards follow from --seed {seed}.")
        how = _(
            "Type an action: flip 5 (or just 5), take, beat 5 QH, draw or pass. Type hint for "
            "advice. A star marks a card that the others have not seen."
        )
        return fill(title, table=setup_text(self.setup), seed=self.seed) + "\n" + how

    def verbs(self) -> Sequence[Verb]:
        actions = (
            Verb(*VERB_SPELLINGS[verb], usage, purpose, partial(self._act, verb))
            for verb, (usage, purpose) in _ACTION_HELP.items()
        )
        return [
            *actions,
            Verb("hint", "совет подсказка", "", N_("rank your actions"), self._say_hint),
            Verb("odds", "шансы", "", N_("show everyone's odds"), self._say_odds),
            Verb("sheet score", "счёт счет", "", N_("show the score sheet"), self._say_sheet),
            Verb("position", "позиция", "", N_("write the position out"), self._say_position),
        ]

    def understand(self, line: str) -> Iterator[str]:
        """A cell alone is a flip, and a cell with a card is a beat."""
        if not line[0].isdecimal():
            try:
                return iter([str(read_action(line))])
            except InvalidError:
                raise InvalidError("unknown-command", word=line.split()[0][:40]) from None
        return self._act("flip" if line.isdecimal() else "beat", line)

    def _act(self, verb: str, rest: str) -> Iterator[str]:
        yield str(read_action(f"{verb} {rest}"))

    def automatic(self) -> str | None:
        if not self.deals or self.deal.over:
            deck = shuffled_deck(self.setup, self.seed, 0, len(self.deals))
            return " ".join(["deal", *card_names(deck)])
        if self.deal.seat in self.people:
            return None
        # A stream of its own for each decision, so that undo and resume change nothing.
        seed = self.seed + (len(self.deals) << 8 | len(self.deal.actions)) * 2**32
        with Limits().search() as budget:
            player, match = self.players[self.deal.seat], self._match_in_view()
            action = decide(self.deal.position(), player, match, seed=seed, budget=budget)
        if budget.interrupted:
            raise KeyboardInterrupt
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

    def prompt(self) -> str:
        return "" if self.is_over() else self.names[self.deal.seat]

    def show(self) -> None:
        say_field(self.deal)
        say_hands(self.deal, self.names, self.deal.seat)
        if self.is_over():
            if not self.one_deal:
                self._say_sheet()
            return
        if not self.one_deal and any(self.board.match.totals):
            totals = zip(self.names, self.board.match.totals, strict=True)
            say_wrapped(
                fill(_("Totals: {totals:list}."), totals=[f"{name} {n}" for name, n in totals])
            )
        say_choices(self.deal.legal_actions())

    def as_json(self) -> Mapping[str, Any]:
        finished = [deal for deal in self.deals if deal.over]
        return {
            "players": self.players,
            "deals": [{"index": index, **deal.as_json()} for index, deal in enumerate(finished)],
            "position": None if self.deal.over else position_text(self.deal.position()),
            **self.board.as_json(),
            **({"winners": self.deal.winners} if self.one_deal else {}),
        }

    def _match_in_view(self) -> Match | None:
        return None if self.one_deal else self.board.match.seen_from(self.deal.seat)

    def _say_hint(self, _rest: str) -> None:
        with _THINKING.search() as budget:
            advice = hint(self.deal.position(), self._match_in_view(), budget=budget)
        say_hint(advice)

    def _say_odds(self, _rest: str) -> None:
        position, seats = self.deal.position(), self.setup.seats
        with _THINKING.search() as budget:
            result = odds(position, self._match_in_view(), games=10_000, budget=budget)
        columns = [result.deal] if self.one_deal else [result.deal, result.match]
        rows = [
            [name, *(chance(column.seats[(seat - self.deal.seat) % seats]) for column in columns)]
            for seat, name in enumerate(self.names)
        ]
        say_table(["", _("Wins the deal"), _("Wins the match")][: 1 + len(columns)], rows, [1, 2])
        say(_("It assumes that everyone plays as greedy."))

    def _say_sheet(self, _rest: str = "") -> None:
        if self.one_deal:
            raise IllegalError("khrendiki-no-match")
        self.board.say(with_odds=False)

    def _say_position(self, _rest: str) -> None:
        say(position_text(self.deal.position()))
