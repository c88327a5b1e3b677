"""Khrendiki's tables in the terminal: `podarki khrendiki play`, `sheet` and `coach`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from podarki.cli.commands import command
from podarki.cli.document import Document, Headline, Notation, Prose
from podarki.cli.files import write_file
from podarki.cli.formats import fill
from podarki.cli.khrendiki import reviews
from podarki.cli.khrendiki.agreement import (
    Agreement,
    Standing,
    agreement_options,
    players_option,
    standing_options,
)
from podarki.cli.khrendiki.play import AT_THE_TABLE, PlaySession, settings_of
from podarki.cli.khrendiki.present import (
    field_board,
    hands_table,
    match_odds,
    possible_actions,
    present_hint,
    present_sheet,
)
from podarki.cli.khrendiki.sheet import CoachSession, SheetSession
from podarki.cli.khrendiki.talk import people
from podarki.cli.khrendiki.terms import setup_text
from podarki.cli.language import N_, _
from podarki.cli.options import html_option
from podarki.cli.searching import searching
from podarki.cli.table.session import Verb
from podarki.cli.table.talk import HUMAN, HUMAN_WORDS, seat_named
from podarki.cli.table.terminal import Screen, SessionOptions, session_options, table_seed_option
from podarki.solvers.khrendiki import hint, position_text
from podarki.solvers.khrendiki.simple_players import ROSTER
from podarki.solvers.plugins import own_player
from podarki.solvers.records import IllegalError

Sheet = TypeVar("Sheet", bound=SheetSession)


def hint_for(session: PlaySession | CoachSession) -> Document:
    position = session.position()
    with searching(AT_THE_TABLE) as budget:
        return present_hint(hint(position, session.match_in_view(), budget=budget))


def sheet_review_for(session: SheetSession) -> Document:
    with searching(AT_THE_TABLE) as budget:
        return reviews.present_sheet_review(reviews.review_sheet(session, budget))


def _seat_verbs(session: PlaySession | CoachSession) -> list[Verb]:
    def position(_rest: str) -> Document:
        return [Notation(position_text(session.position()))]

    return [
        Verb("hint", "совет подсказка", "", N_("rank your actions"), lambda _: hint_for(session)),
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
            Verb("odds", "шансы", "", N_("show everyone's odds"), self._odds),
            Verb("sheet score", "счёт", "", N_("show the score sheet"), self._sheet),
            Verb("review", "разбор", "", N_("look back over the game"), self._review),
        ]

    def prompt(self) -> str:
        return "" if self.session.is_over() else self.session.names[self.session.deal.seat]

    def present(self) -> Document:
        session, deal, board = self.session, self.session.deal, self.session.board
        # Ctrl-C can leave the computer to act, whose cards and choices are not for the screen.
        acting = session.person_to_act
        viewer = session.lone_person if acting is None else acting
        document: Document = [field_board(deal), hands_table(deal, session.names, viewer)]
        if session.is_over():
            return document if session.one_deal else document + present_sheet(board)
        if not session.one_deal and any(board.match.totals):
            document.append(Prose(fill(_("Totals: {totals:list}."), totals=[board.standing()])))
        return document if acting is None else [*document, possible_actions(deal.legal_actions())]

    def _review(self, _rest: str) -> Document:
        with searching(AT_THE_TABLE) as budget:
            found = reviews.review_of(self.session.game, budget)
        return reviews.present_review(found, self.session.game)

    def _odds(self, _rest: str) -> Document:
        return self.session.present_odds()

    def _sheet(self, _rest: str) -> Document:
        if self.session.one_deal:
            raise IllegalError("khrendiki-no-match")
        return present_sheet(self.session.board)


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
            Verb("odds sheet", "шансы счёт", "", N_("show the sheet and the odds"), self._sheet),
            Verb("review", "разбор", "", N_("look back over the game"), self._review),
        ]

    def prompt(self) -> str:
        session = self.session
        if session.is_over():
            return ""
        name = session.names[session.waiting[0]]
        return fill(_("Deal {n}, {name}"), n=session.deal_number, name=name)

    def present(self) -> Document:
        session = self.session
        if session.is_over():
            return self._sheet()
        between_deals = not session.scores and session.outright is None
        return [*self._sheet(), self._who_begins()] if between_deals else []

    def _who_begins(self) -> Prose:
        session = self.session
        name = session.names[session.board.match.first]
        return Prose(fill(_("Deal {n}. First to act: {name}."), n=session.deal_number, name=name))

    def _sheet(self, _rest: str = "") -> Document:
        board = self.session.board
        return present_sheet(board) + ([] if board.match.winners else [match_odds(board)])

    def _review(self, _rest: str) -> Document:
        return sheet_review_for(self.session)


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

    def present(self) -> Document:
        session, deal = self.session, self.session.deal
        if session.is_over():
            return super().present()
        if not session.following:
            return [Prose(_("Type the hands that were not seen, as points or as cards."))]
        document = [] if deal.actions else [*present_sheet(session.board), self._who_begins()]
        document += [field_board(deal), hands_table(deal, session.names, session.me)]
        if deal.seat == session.me and (glance := session.glance()):
            document.append(Headline(glance.text(), "good" if glance.complete else "unsure"))
        return document


@command(
    "podarki khrendiki play --players me,easy",
    "podarki khrendiki play --players Anna,Boris,greedy --deck 54 --one-deal --html deal.html",
    details=N_(
        "In --players, a person is human, or a name with a capital letter. The computer is easy, "
        "normal or hard, or any player of batch."
    ),
)
@players_option(N_("Who plays in each seat: 2 to 8 names."), "human,mc:1000")
@click.option("--one-deal", is_flag=True, help=N_("Play a single deal, not a match."))
@standing_options
@agreement_options
@table_seed_option
@html_option
@session_options
def play(
    players: tuple[str, ...],
    one_deal: bool,
    standing: Standing,
    agreement: Agreement,
    seed: int,
    html: Path | None,
    options: SessionOptions,
) -> None:

    seated = [own_player(name, ROSTER) or name for name in players]
    session = options.play(
        PlaySession,
        PlayScreen,
        lambda: settings_of(seated, standing.match(agreement.setup(len(players))), seed, one_deal),
    )
    if html is not None:
        write_file(html, reviews.page_of(session.game))


@command(
    "podarki khrendiki sheet --players Anna,Boris,Vera",
    "podarki khrendiki sheet --resume",
    details=N_(
        "Type each hand as cards or as points. The sheet keeps the mountain and the tries, and "
        "shows everyone's odds."
    ),
)
@players_option(N_("The players' names, in the order of play, or just their number."))
@standing_options
@agreement_options
@session_options
def sheet(
    players: tuple[str, ...], standing: Standing, agreement: Agreement, options: SessionOptions
) -> None:

    options.play(SheetSession, SheetScreen, lambda: _settings(players, standing, agreement))


@command(
    "podarki khrendiki coach",
    "podarki khrendiki coach --players Anna,Boris,Vera --me Boris",
    "podarki khrendiki coach --resume",
    details=N_(
        "Type what changes on the table, a card or two a turn. You are told what to do in your "
        "turns, and each deal's scores go onto the sheet."
    ),
)
@players_option(N_("The players' names, in the order of play, or just their number."))
@click.option("--me", metavar="NAME", help=N_("Who is coached; by default the first player."))
@standing_options
@agreement_options
@session_options
def coach(
    players: tuple[str, ...],
    me: str | None,
    standing: Standing,
    agreement: Agreement,
    options: SessionOptions,
) -> None:

    def settings() -> dict[str, Any]:
        named = tuple(HUMAN if name.lower() in HUMAN_WORDS else name for name in players)
        sheet = _settings(named, standing, agreement)
        seat = named.index(HUMAN) if HUMAN in named else 0
        return {**sheet, "me": seat if me is None else seat_named(me, sheet["players"])}

    options.play(CoachSession, CoachScreen, settings)


def _settings(players: tuple[str, ...], standing: Standing, agreement: Agreement) -> dict[str, Any]:

    counted = len(players) == 1 and players[0].isdecimal() and len(players[0]) < 100
    seats = int(players[0]) if counted else len(players or standing.totals) or 2
    match = standing.match(agreement.setup(seats))
    names = people(players) if players and not counted else [HUMAN] * seats
    return {"players": names, **match.as_json()}
