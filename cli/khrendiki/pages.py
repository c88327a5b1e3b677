"""Khrendiki's tables in the browser."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from podarki.cli.formats import interval, percent
from podarki.cli.khrendiki import reviews
from podarki.cli.khrendiki.play import AT_THE_TABLE, PlaySession, settings_of
from podarki.cli.khrendiki.sheet import CoachSession, SheetSession
from podarki.cli.khrendiki.story import Scoreboard, verdict
from podarki.cli.khrendiki.tables import hint_for, sheet_review_for
from podarki.cli.khrendiki.talk import people
from podarki.cli.khrendiki.terms import setup_text
from podarki.cli.language import N_, _
from podarki.cli.searching import searching
from podarki.cli.table.page import (
    Answers,
    Field,
    Page,
    Report,
    Reports,
    Tables,
    View,
    choice,
    level_field,
)
from podarki.cli.table.session import Settings
from podarki.cli.table.talk import HUMAN
from podarki.cli.table.terminal import fresh_number
from podarki.solvers.cards import card_name, card_names
from podarki.solvers.khrendiki import Action, Deal, Match, Setup
from podarki.solvers.khrendiki.advice import quick_match_chances
from podarki.solvers.khrendiki.rules import MOST_SEATS

Sheet = TypeVar("Sheet", bound=SheetSession)

_RULES = ("mountain", "draw", "ending", "four-sevens", "leap")


def _table_fields() -> list[Field]:
    no_yes = {"off": _("no"), "on": _("yes")}
    decks = {36: "36", 38: _("36 and jokers"), 52: "52", 54: _("52 and jokers")}
    draws = {"open-field": _("when the field is open"), "any-time": _("at any time")}
    endings = {"play-on": _("when all have passed"), "literal": _("when the stock runs out")}
    return [
        choice("deck", _("Cards in the deck"), decks),
        choice(
            "mountain", _("The mountain"), {100: "100", "auto": _("as in the essay")}, rare=True
        ),
        choice("draw", _("One may draw"), draws, rare=True),
        choice("ending", _("A deal ends"), endings, rare=True),
        choice("four-sevens", _("Four sevens win at once"), no_yes, rare=True),
        choice("leap", _("One may leap over the mountain"), no_yes, rare=True),
    ]


def _match(seats: int, answers: Answers) -> Match:
    rules = [f"{rule}={answers[rule]}" for rule in _RULES]
    return Match.at(Setup.parse(seats, answers["deck"], rules))


def _board(board: Scoreboard) -> View:
    match = board.match
    return {
        "names": list(board.names),
        "opening": board.opening.totals,
        "deals": [
            {"scores": entry.scores, "totals": entry.after.totals} for entry in board.entries
        ],
        "totals": match.totals,
        "tries": [board.tries_left(seat) for seat in range(match.setup.seats)],
        "first": match.first,
        "foot": match.setup.foot,
        "goal": board.match.setup.rules.target,
        "winners": match.winners,
        "outcome": board.outcome() if match.winners else None,
    }


def _actions(actions: Iterable[Action]) -> list[View]:
    return [
        {
            "verb": action.verb,
            "cell": action.cell,
            "card": None if action.card is None else card_name(action.card),
            "line": str(action),
        }
        for action in actions
    ]


def _deal(deal: Deal, viewer: int | None, actions: Iterable[Action]) -> View:
    hands = [(hand, 0) for hand in deal.hands] if deal.over else deal.known_hands(viewer)
    return {
        "field": [cell if isinstance(cell, str) else card_name(cell) for cell in deal.field],
        "stock": deal.stock,
        "seat": None if deal.over else deal.seat,
        "viewer": viewer,
        "hands": [
            {"cards": card_names(known), "hidden": hidden, "points": deal.points(seat, known)}
            for seat, (known, hidden) in enumerate(hands)
        ],
        "secret": [] if viewer is None else card_names(deal.secrets[viewer]),
        "actions": _actions(actions),
    }


class PlayPage(Page[PlaySession]):
    key, kind = "khrendiki-play", PlaySession
    title, purpose = N_("Play"), N_("against the computer")

    def form(self) -> Sequence[Field]:
        return [
            level_field(),
            choice("opponents", _("Opponents"), {n: str(n) for n in range(1, 5)}),
            choice(
                "one_deal", _("What to play"), {False: _("a match to 777"), True: _("one deal")}
            ),
            *_table_fields(),
        ]

    def settings(self, answers: Answers) -> Settings:
        players = [HUMAN, *[answers["level"]] * answers["opponents"]]
        return settings_of(
            players, _match(len(players), answers), fresh_number(), answers["one_deal"]
        )

    def view(self, session: PlaySession) -> View:
        """Between several people it is an onlooker's; the one to act asks for his `hand`."""
        deal = session.deal
        return {
            "title": setup_text(session.setup),
            "board": _board(session.board),
            "one_deal": session.one_deal,
            "deal": self._seen_by(session.lone_person, deal),
            "covered": session.lone_person is None and session.person_to_act is not None,
            "outcome": verdict(deal, session.names) if session.one_deal and deal.over else None,
        }

    def _seen_by(self, viewer: int | None, deal: Deal) -> View:
        acts = not deal.over and deal.seat == viewer
        return _deal(deal, viewer, deal.legal_actions() if acts else [])

    def reports(self, session: PlaySession) -> Reports:
        def hand() -> Report:
            session.position()
            return Report(data=self._seen_by(session.deal.seat, session.deal))

        def review() -> Report:
            with searching(AT_THE_TABLE) as budget:
                found = reviews.review_of(game := session.game, budget)
            return Report(reviews.present_review(found, game), replay=reviews.page_of(game, found))

        return {
            "hint": lambda: Report(hint_for(session)),
            "odds": lambda: Report(session.present_odds()),
            "hand": hand,
            "review": review,
        }


class _SheetPage(Page[Sheet]):
    def form(self) -> Sequence[Field]:
        boxes = [("", _("Player {n}").format(n=n)) for n in range(1, MOST_SEATS + 1)]
        names = Field("players", "names", _("The players, in the order of play"), ["", ""], boxes)
        return [names, *_table_fields()]

    def settings(self, answers: Answers) -> Settings:
        players = people([" ".join(name.split()) or HUMAN for name in answers["players"]])
        return {"players": players, **_match(len(players), answers).as_json()}

    def view(self, session: Sheet) -> View:
        sheet = {
            "deal": session.deal_number,
            "scores": [session.scores.get(seat) for seat in range(session.setup.seats)],
            "outright": session.allows_outright,
            "essay_mountain": session.essay_mountain(),
        }
        return {
            "title": setup_text(session.setup),
            "deck": card_names(session.setup.cards),
            "board": _board(session.board),
            "sheet": None if session.is_over() else sheet,
        }

    def reports(self, session: Sheet) -> Reports:
        def chances() -> Report:
            seats = quick_match_chances(session.board.match).seats
            shown = [[percent(one.value, 0), interval(one.interval, 0)] for one in seats]
            return Report(data={"seats": shown})

        reports = {"review": lambda: Report(sheet_review_for(session))}
        return reports if session.is_over() else {**reports, "chances": chances}


class SheetPage(_SheetPage[SheetSession]):
    key, kind = "khrendiki-sheet", SheetSession
    title, purpose = N_("Score sheet"), N_("real cards: the totals, the mountain and the odds")


class CoachPage(_SheetPage[CoachSession]):
    key, kind = "khrendiki-coach", CoachSession
    title, purpose = N_("Coach"), N_("real cards: tap what changes, and get advice")

    def form(self) -> Sequence[Field]:
        names, *others = super().form()
        boxes = [("", _("You")), *names.options[1:]]
        firsts = {seat: str(seat + 1) if seat else _("You") for seat in range(MOST_SEATS)}
        return [names._replace(options=boxes), choice("first", _("Who begins"), firsts), *others]

    def settings(self, answers: Answers) -> Settings:
        return {**super().settings(answers), "first": answers["first"], "me": 0}

    def view(self, session: CoachSession) -> View:
        view, deal = super().view(session), session.deal
        if not session.following:
            return view
        return {
            **view,
            "sheet": None,
            "deal": _deal(deal, session.me, deal.possible_actions()),
            "unseen": card_names(deal.unseen),
            "late": {"seat": session.drawer, "actions": _actions(session.late_beats())},
        }

    def reports(self, session: CoachSession) -> Reports:
        def best() -> Report:
            glance = session.glance()
            return Report(data=glance and {**_actions([glance.best])[0], "text": glance.text()})

        return {**super().reports(session), "hint": lambda: Report(hint_for(session)), "best": best}


TABLES = Tables([SheetPage(), CoachPage(), PlayPage()])
