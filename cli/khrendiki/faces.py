"""Khrendiki's tables, as the terminal and the page show them."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, TypeVar

from podarki.cli.document import Board, Document, Headline, Notation, Prose
from podarki.cli.formats import fill, interval, percent
from podarki.cli.khrendiki import reviews
from podarki.cli.khrendiki.coach import CoachSession
from podarki.cli.khrendiki.play import KhrendikiPuzzles, PlaySession, settings_of
from podarki.cli.khrendiki.present import (
    field_board,
    hands_table,
    match_odds,
    possible_actions,
    present_hint,
    present_odds,
    present_sheet,
)
from podarki.cli.khrendiki.sheet import SheetSession
from podarki.cli.khrendiki.story import Scoreboard, verdict
from podarki.cli.khrendiki.talk import people, person
from podarki.cli.khrendiki.terms import action_text, setup_text
from podarki.cli.language import N_, _, ngettext
from podarki.cli.searching import Limits
from podarki.cli.table.face import Face, Tables, View
from podarki.cli.table.forms import (
    Answers,
    Field,
    choice,
    names_field,
    rule_fields,
    rule_settings,
    seat_fields,
    tutor_field,
)
from podarki.cli.table.puzzles import PuzzleFace
from podarki.cli.table.reviews import Mistake, Story
from podarki.cli.table.session import Settings, Verb
from podarki.cli.table.talk import HUMAN
from podarki.cli.table.terminal import fresh_number
from podarki.cli.table.tutoring import present_why
from podarki.solvers.budget import Budget
from podarki.solvers.cards import Card, card_name, card_names
from podarki.solvers.khrendiki import (
    Action,
    Deal,
    Hint,
    Match,
    Position,
    Review,
    Rules,
    Setup,
    hint,
    odds,
    position_text,
    read_action,
)
from podarki.solvers.khrendiki.advice import quick_match_chances
from podarki.solvers.khrendiki.position import cell_names
from podarki.solvers.khrendiki.rules import MOST_SEATS
from podarki.solvers.records import IllegalError

Sheet = TypeVar("Sheet", bound=SheetSession)
Seated = TypeVar("Seated", PlaySession, CoachSession)

_LIMITS = Limits(seconds=60)
_GAMES = 10_000
_GLANCE, _GLANCE_SIMULATIONS = Limits(seconds=2), 2000


def _boxes() -> list[str]:
    return [_("Player {n}").format(n=n) for n in range(1, MOST_SEATS + 1)]


def _table_fields() -> list[Field]:
    decks = {36: "36", 38: _("36 and jokers"), 52: "52", 54: _("52 and jokers"), 24: "24"}
    return [choice("deck", _("Cards in the deck"), decks), *rule_fields(Rules, but=["jokers"])]


def _match(answers: Answers) -> Match:
    setup = Setup.parse(len(answers["players"]), answers["deck"], rule_settings(Rules, answers))
    return Match.at(setup, first=answers.get("first", 0))


def _board(board: Scoreboard) -> View:
    match, setup = board.match, board.match.setup
    return {
        "title": fill(ngettext("{n} card", "{n} cards", setup.deck), n=setup.deck),
        "board": {
            "deals": [{"scores": one.scores, "totals": one.after.totals} for one in board.entries],
            "totals": match.totals,
            "tries": [board.tries_left(seat) for seat in range(setup.seats)],
            "first": match.first,
            "foot": setup.foot,
            "goal": setup.rules.target,
            "winners": match.winners,
        },
        "outcome": board.outcome() if match.winners else None,
    }


def _result(number: int, scores: Sequence[int], hands: Iterable[Sequence[Card]]) -> View:
    """Of the last deal that was finished. It stays on the page until it is dismissed."""
    return {"number": number, "scores": scores, "hands": list(map(card_names, hands))}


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
    return {
        "field": cell_names(deal.field),
        "stock": deal.stock,
        "seat": None if deal.over else deal.seat,
        "viewer": viewer,
        "hands": [
            {"cards": card_names(known), "hidden": hidden, "points": deal.points(seat, known)}
            for seat, (known, hidden) in enumerate(deal.known_hands(viewer))
        ],
        "secret": [] if viewer is None else card_names(deal.secrets[viewer]),
        "actions": _actions(actions),
    }


def _best(action: Action, complete: bool = True) -> tuple[Board, str]:
    """The page's mark on the field, and its words."""
    text = fill(_("Best: {action}."), action=action_text(action))
    text = text if complete else _("The search was stopped early.") + " " + text
    return Board("", {"best": _actions([action])[0], "text": text}), text


class _SeatedFace(Face[Seated]):
    """A table at which the reader plays a seat."""

    def position(self) -> Position:
        return self.session.position()

    def own_verbs(self) -> Sequence[Verb]:
        return [
            Verb("hint", "совет подсказка", "", N_("rank your actions"), self._hint),
            *self.tutor_verbs(),
            Verb("position", "позиция", "", N_("write the position out"), self._position),
            *super().own_verbs(),
        ]

    def _advice(self, limits: Limits, simulations: int | None = None) -> Hint:
        position, match = self.position(), self.session.match_in_view()
        return self.sitting.once(
            ("hint", simulations),
            limits,
            lambda budget: hint(position, match, simulations=simulations, budget=budget),
        )

    def _hint(self, _rest: str) -> Document:
        advice = self._advice(_LIMITS)
        document = present_hint(advice)
        if advice.simulations:
            document.append(_best(advice.best, advice.complete)[0])
        return document

    def reasons(self) -> Document:
        advice = self._advice(_LIMITS)
        if not advice.simulations:
            return present_hint(advice)
        if advice.runner_up is None:
            return [Prose(_("There is nothing to choose between."))]
        return [present_why(action_text(advice.best), action_text(advice.runner_up), advice.why)]

    def marked(self, event: str) -> Board:
        return _best(read_action(event))[0]

    def _position(self, _rest: str) -> Document:
        return [Notation(position_text(self.position()))]


class PlayFace(_SeatedFace[PlaySession]):
    key, kind = "khrendiki-play", PlaySession
    title, purpose = N_("Play"), N_("against people or the computer")
    first_game: ClassVar[Answers | None] = {
        "players": [[HUMAN, ""], ["easy", ""]],
        "deck": 24,
        "one_deal": True,
    }
    rehearsal = (
        {"players": [[who, ""] for who in (HUMAN, "easy", "normal", "hard")], "deck": 24},
        ("5", "hint", "odds", "review"),
    )

    @classmethod
    def form(cls) -> Sequence[Field]:
        lengths = {False: _("a match"), True: _("one deal")}
        return [
            *seat_fields(_("The players, in the order of play"), _boxes()),
            choice("one_deal", _("What to play"), lengths),
            tutor_field(),
            *_table_fields(),
        ]

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        unnamed = [who for who, _name in answers["players"]]
        settings = settings_of(unnamed, _match(answers), fresh_number(), answers["one_deal"])
        for seat, (_who, name) in enumerate(answers["players"]):
            settings["players"][seat] = person(name) if name else settings["players"][seat]
        people([name for _who, name in answers["players"] if name])
        return settings

    def heading(self) -> str:
        title = _("Khrendiki-Mumuliki: {table}. To get the same cards again: --seed {seed}")
        return fill(title, table=setup_text(self.session.setup), seed=self.session.seed)

    def how_to_type(self) -> str:
        return _(
            "Type an action: flip 5 (or just 5), take, beat 5 QH, draw or pass. Type hint for "
            "advice. A star marks a card that the others have not seen."
        )

    def own_verbs(self) -> Sequence[Verb]:
        return [
            *super().own_verbs(),
            Verb("odds", "шансы", "", N_("show everyone's odds"), self._odds),
            Verb("sheet score", "счёт", "", N_("show the score sheet"), self._sheet),
        ]

    def prompt(self) -> str:
        return "" if self.session.is_over() else self.session.names[self.session.deal.seat]

    def summary(self) -> str:
        session = self.session
        if not (session.one_deal and session.deals):
            return session.board.summary()
        stock = fill(_("In the stock: {n}"), n=session.deal.stock) + "."
        state = verdict(session.deal, session.names) if session.deal.over else stock
        return f"{', '.join(session.names)}. {state}"

    def position(self) -> Position:
        if not self.session.deal.over and not self._acts():
            raise IllegalError("not-your-turn")
        return super().position()

    def _acts(self) -> bool:
        return not self.session.deal.over and self.session.deal.seat in self.seats

    def _viewer(self) -> int | None:
        """Whose cards are shown. Ctrl-C can leave the computer to act, and they are never its."""
        if self._acts():
            return self.session.deal.seat
        return min(self.seats) if len(self.seats) == 1 else None

    def present(self) -> Document:
        session, deal, board = self.session, self.session.deal, self.session.board
        document: Document = [field_board(deal), hands_table(deal, session.names, self._viewer())]
        if session.is_over():
            return document if session.one_deal else document + present_sheet(board)
        if not session.one_deal and any(board.match.totals):
            document.append(Prose(fill(_("Totals: {totals:list}."), totals=[board.standing()])))
        return [*document, possible_actions(deal.legal_actions())] if self._acts() else document

    def view(self) -> View:
        session = self.session
        if not session.deals:
            return {}
        deal, board = session.deal, session.board
        # On a phone that several share, one who has drawn cards asks to see them.
        covered = self._acts() and len(self.seats) > 1 and bool(deal.secrets[deal.seat])
        actions = deal.legal_actions() if self._acts() and not covered else []
        view = {
            **_board(board),
            "one_deal": session.one_deal,
            "deal": _deal(deal, None if covered else self._viewer(), actions),
            "covered": covered,
            "replay": True,
        }
        if finished := [each for each in session.deals[-2:] if each.over]:
            last, number = finished[-1], len(session.deals) - (not deal.over)
            view["result"] = _result(number, last.scores, last.hands)
            if session.one_deal:
                view["outcome"] = verdict(last, session.names)
            else:
                view["result"]["lines"] = [verdict(last, session.names), *board.news(number)]
        return view

    def _reviewed(self) -> Review:
        game = self.session.game_for(self.seats)
        key = "review", *(() if self.session.deal.over else game.people)
        return self.sitting.once(key, _LIMITS, lambda budget: reviews.review_of(game, budget))

    def review(self) -> Document:
        return reviews.present_review(self._reviewed(), self.session.game_for(self.seats))

    def story(self, budget: Budget) -> Story | None:
        if not self.session.deals:
            return None
        session, game = self.session, self.session.game_for(self.seats)
        story = reviews.story_of(reviews.review_of(game, budget), game)
        return story._replace(players=list(map(str, session.players)), people=session.people)

    def replay(self) -> str:
        return reviews.page_of(self.session.game_for(self.seats), self._reviewed())

    def _odds(self, _rest: str) -> Document:
        """From the seat of the person to act, who is listed first."""
        session, position = self.session, self.position()
        match, seat, one_deal = session.match_in_view(), session.deal.seat, session.one_deal
        result = self.sitting.once(
            "odds",
            _LIMITS,
            lambda budget: odds(position, match, games=_GAMES, one_deal=one_deal, budget=budget),
        )
        names = session.names[seat:] + session.names[:seat]
        return present_odds(result, session.board.match.seen_from(seat), names, one_deal)

    def _sheet(self, _rest: str) -> Document:
        if self.session.one_deal:
            raise IllegalError("khrendiki-no-match")
        return present_sheet(self.session.board)


class _SheetFace(Face[Sheet]):
    @classmethod
    def form(cls) -> Sequence[Field]:
        first = Field("first", "one-player", _("Who begins"), 0, bounds=(0, MOST_SEATS - 1))
        names = names_field(_("The players, in the order of play"), _boxes())
        return [names, first, *_table_fields()]

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        players = people([name or HUMAN for _who, name in answers["players"]])
        return {"players": players, **_match(answers).as_json()}

    def heading(self) -> str:
        return fill(_("The score sheet: {table}."), table=setup_text(self.session.setup))

    def how_to_type(self) -> str:
        lines = [self._how()]
        if self.session.setup.rules.jokers:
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

    def own_verbs(self) -> Sequence[Verb]:
        purpose = N_("show the sheet and the odds")
        return [Verb("odds sheet", "шансы счёт", "", purpose, self._sheet)]

    def prompt(self) -> str:
        session = self.session
        if session.is_over():
            return ""
        name = session.names[session.waiting[0]]
        return fill(_("Deal {n}, {name}"), n=session.deal_number, name=name)

    def summary(self) -> str:
        return self.session.board.summary()

    def present(self) -> Document:
        session = self.session
        if session.is_over():
            return self._sheet()
        between_deals = not session.scores and session.outright is None
        return [*self._sheet(), self._who_begins()] if between_deals else []

    def view(self) -> View:
        session, seats = self.session, range(self.session.setup.seats)
        sheet = {
            "deal": session.deal_number,
            "scores": [session.scores.get(seat) for seat in seats],
            "questions": [session.question_to(seat) for seat in seats],
            "outright": session.allows_outright,
            "essay_mountain": session.essay_mountain(),
        }
        return {
            **_board(session.board),
            "deck": card_names(session.setup.cards),
            "sheet": None if session.is_over() else sheet,
        }

    def _who_begins(self) -> Prose:
        session = self.session
        name = session.names[session.board.match.first]
        return Prose(fill(_("Deal {n}. First to act: {name}."), n=session.deal_number, name=name))

    def _sheet(self, _rest: str = "") -> Document:
        board = self.session.board
        if board.match.winners:
            return present_sheet(board)
        seats = self.sitting.once("odds", _LIMITS, lambda _: quick_match_chances(board.match)).seats
        brief = [f"{percent(one.value, 0)} ({interval(one.interval, 0)})" for one in seats]
        return [*present_sheet(board), match_odds(board, seats), Board("", {"chances": brief})]

    def review(self) -> Document:
        found = self.sitting.once(
            "review", _LIMITS, lambda budget: reviews.review_sheet(self.session, budget)
        )
        return reviews.present_sheet_review(found)


class SheetFace(_SheetFace[SheetSession]):
    key, kind = "khrendiki-sheet", SheetSession
    title, purpose = N_("Score sheet"), N_("real cards: the totals, the mountain and the odds")
    rehearsal = {}, ("1 2", "odds")


class CoachFace(_SeatedFace[CoachSession], _SheetFace[CoachSession]):
    key, kind = "khrendiki-coach", CoachSession
    title, purpose = N_("Coach"), N_("real cards: tap what changes, and get advice")

    @classmethod
    def form(cls) -> Sequence[Field]:
        names, *others = super().form()
        return [names._replace(boxes=[_("You"), *names.boxes[1:]]), *others]

    @classmethod
    def settings(cls, answers: Answers) -> Settings:
        return {**super().settings(answers), "me": 0}

    def _how(self) -> str:
        return _(
            "Type what each player does. A flip is its cell and the card: 5 7H. A draw of yours "
            "is draw 9S, and another's just draw. Then there are take, beat 5 QH and pass."
        )

    def own_verbs(self) -> Sequence[Verb]:
        best = Verb("best", "лучший", "", N_("name the best action, quickly"), self._glance)
        return [best, *super().own_verbs()]

    def prompt(self) -> str:
        session = self.session
        return session.names[session.deal.seat] if session.following else super().prompt()

    def mistakes(self, budget: Budget) -> Sequence[Mistake]:
        return reviews.review_sheet(self.session, budget).story().mistakes()

    def _glance(self, _rest: str = "") -> Document:
        """Quick advice, since it is given in every turn."""
        (best, *others), complete = self.position().legal_actions(), True
        if others:
            advice = self._advice(_GLANCE, _GLANCE_SIMULATIONS)
            if not advice.simulations:
                return []
            best, complete = advice.best, advice.complete
        mark, text = _best(best, complete)
        return [Headline(text, "good" if complete else "unsure"), mark]

    def present(self) -> Document:
        session, deal = self.session, self.session.deal
        if session.is_over():
            return super().present()
        if not session.following:
            return [Prose(_("Type the hands that were not seen, as points or as cards."))]
        document = [] if deal.actions else [*present_sheet(session.board), self._who_begins()]
        document += [field_board(deal), hands_table(deal, session.names, session.me)]
        return document + (self._glance() if deal.seat == session.me else [])

    def view(self) -> View:
        session, deal, board = self.session, self.session.deal, self.session.board
        view = super().view()
        if number := len(board.entries):
            view["result"] = _result(number, board.entries[-1].scores, session.last_hands)
            view["result"]["lines"] = board.news(number)
        if session.is_over() or session.skipped:
            return view
        return {
            **view,
            "sheet": view["sheet"] if deal.over else None,
            "deal": _deal(deal, session.me, [] if deal.over else deal.possible_actions()),
            "unseen": card_names(session.unnamed()),
            "late": {"seat": session.drawer, "actions": _actions(session.late_beats())},
        }


class KhrendikiPuzzleFace(PuzzleFace):
    key, kind, play_face = "khrendiki-puzzle", KhrendikiPuzzles, PlayFace


TABLES = Tables([SheetFace, CoachFace, PlayFace, KhrendikiPuzzleFace])
