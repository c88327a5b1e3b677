"""Khrendiki's tables in the terminal."""

from collections.abc import Sequence
from typing import TypeVar

from podarki.cli.formats import fill
from podarki.cli.khrendiki.commands.hint import say_hint
from podarki.cli.khrendiki.interactive import reports, reviews
from podarki.cli.khrendiki.interactive.coach_session import CoachSession
from podarki.cli.khrendiki.interactive.play_session import PlaySession
from podarki.cli.khrendiki.interactive.sheet_session import SheetSession
from podarki.cli.khrendiki.text.drawing import say_choices, say_field, say_hands
from podarki.cli.khrendiki.text.terms import action_text, setup_text
from podarki.cli.language import N_, _
from podarki.cli.render.terminal import say, say_wrapped
from podarki.cli.table.session import Verb
from podarki.cli.table.terminal import Screen
from podarki.solvers.khrendiki import position_text
from podarki.solvers.records import IllegalError

Sheet = TypeVar("Sheet", bound=SheetSession)


def _seat_verbs(session: PlaySession | CoachSession) -> list[Verb]:
    def hint(_rest: str) -> None:
        say_hint(reports.advice(session.position(), session.match_in_view()))

    def position(_rest: str) -> None:
        say(position_text(session.position()))

    return [
        Verb("hint", "совет подсказка", "", N_("rank your actions"), hint),
        Verb("position", "позиция", "", N_("write the position out"), position),
    ]


class PlayScreen(Screen[PlaySession]):
    def introduction(self) -> str:
        title = _("Khrendiki-Mumuliki: {table}. To get the same cards again: --seed {seed}")
        how = _(
            "Type an action: flip 5 (or just 5), take, beat 5 QH, draw or pass. Type hint for "
            "advice. A star marks a card that the others have not seen."
        )
        return (
            fill(title, table=setup_text(self.session.setup), seed=self.session.seed) + "\n" + how
        )

    def verbs(self) -> Sequence[Verb]:
        return [
            *_seat_verbs(self.session),
            Verb("odds", "шансы", "", N_("show everyone's odds"), self._say_odds),
            Verb("sheet score", "счёт", "", N_("show the score sheet"), self._say_sheet),
            Verb("review", "разбор", "", N_("look back over the game"), self._say_review),
        ]

    def prompt(self) -> str:
        return "" if self.session.is_over() else self.session.names[self.session.deal.seat]

    def present(self) -> None:
        session, deal = self.session, self.session.deal
        say_field(deal)
        say_hands(deal, session.names, deal.seat)
        if session.is_over():
            if not session.one_deal:
                reports.say_sheet(session.board)
            return
        if not session.one_deal and any(session.board.match.totals):
            say_wrapped(fill(_("Totals: {totals:list}."), totals=[session.board.standing()]))
        say_choices(deal.legal_actions())

    def _say_review(self, _rest: str) -> None:
        reviews.say_play_review(self.session)

    def _say_odds(self, _rest: str) -> None:
        reports.say_deal_odds(self.session)

    def _say_sheet(self, _rest: str) -> None:
        if self.session.one_deal:
            raise IllegalError("khrendiki-no-match")
        reports.say_sheet(self.session.board)


class SheetScreen(Screen[Sheet]):
    def introduction(self) -> str:
        setup = self.session.setup
        lines = [fill(_("The score sheet: {table}."), table=setup_text(setup)), self._how()]
        if setup.rules.jokers:
            lines.append(_("For a pair of jokers, add +100 after the hand."))
        if mountain := self.session.essay_mountain():
            text = _(
                "For this many players the essay has a mountain of {n}; to use it: mountain {n}"
            )
            lines.append(fill(text, n=mountain))
        return "\n".join(lines)

    def _how(self) -> str:
        return _(
            "After each deal, type each hand as points (84) or as cards (JH JD JC 10S), or all "
            "the scores in one line. Out of order, put the name first. The odds are for players "
            "of equal strength."
        )

    def verbs(self) -> Sequence[Verb]:
        return [
            Verb(
                "odds sheet", "шансы счёт", "", N_("show the sheet and the odds"), self._say_sheet
            ),
            Verb("review", "разбор", "", N_("look back over the game"), self._say_review),
        ]

    def prompt(self) -> str:
        session = self.session
        if session.is_over():
            return ""
        name = session.names[session.waiting[0]]
        return fill(_("Deal {n}, {name}"), n=session.deal_number, name=name)

    def present(self) -> None:
        session = self.session
        if session.is_over() or (not session.scores and session.outright is None):
            self._say_sheet("")
            self._say_who_begins()

    def _say_who_begins(self) -> None:
        session = self.session
        if not session.is_over():
            name = session.names[session.board.match.first]
            say(fill(_("Deal {n}. First to act: {name}."), n=session.deal_number, name=name))

    def _say_sheet(self, _rest: str) -> None:
        reports.say_sheet(self.session.board)
        reports.say_match_odds(self.session.board)

    def _say_review(self, _rest: str) -> None:
        reviews.review_real_cards(self.session)


class CoachScreen(SheetScreen[CoachSession]):
    def _how(self) -> str:
        return _(
            "Type what each player does. A flip is its cell and the card: 5 7H. A draw of yours "
            "is draw 9S, and another's just draw. Then there are take, beat 5 QH and pass."
        )

    def verbs(self) -> Sequence[Verb]:
        return [*_seat_verbs(self.session), *super().verbs()]

    def prompt(self) -> str:
        session = self.session
        return session.names[session.deal.seat] if session.following else super().prompt()

    def present(self) -> None:
        session, deal = self.session, self.session.deal
        if session.is_over():
            super().present()
        elif not session.following:
            say(_("Type the hands that were not seen, as points or as cards."))
        else:
            if not deal.actions:
                reports.say_sheet(session.board)
                self._say_who_begins()
            say_field(deal)
            say_hands(deal, session.names, session.me)
            if deal.seat == session.me and (best := session.best_action()):
                say(fill(_("Best: {action}."), action=action_text(best)), "good")
