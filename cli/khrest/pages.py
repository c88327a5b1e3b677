"""Khrest's tables in the browser."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from podarki.cli.khrest.advice import Walk, stuck_proof
from podarki.cli.khrest.drawing import face_up_state, place_name
from podarki.cli.khrest.present import hint_verdict, present_review, solvable_in
from podarki.cli.khrest.sessions import CoachSession, KhrestSession, coach_settings, play_settings
from podarki.cli.language import N_, _
from podarki.cli.render.page import page_blocks
from podarki.cli.table.page import Answers, Field, Page, Report, Reports, Tables, View, choice
from podarki.cli.table.session import Settings
from podarki.cli.table.terminal import fresh_number
from podarki.solvers.cards import DECK_SIZES, card_name, card_names, deck_of
from podarki.solvers.khrest import Hint, Position, Rules, numbered_deal, read_position, read_seen
from podarki.solvers.khrest.rules import CENTRE

K = TypeVar("K", bound=KhrestSession)


def _deck_field() -> Field:
    return Field("deck", "choice", _("Cards in the deck"), 36, [(n, str(n)) for n in DECK_SIZES])


def _aces_field() -> Field:
    options = {"strict": _("only the lowest"), "wild": _("any card may lie on an ace")}
    return choice("aces", _("Aces"), options, rare=True)


def _deal_field() -> Field:
    return Field(
        "deal", "number", _("The deal's number, if you want a certain one"), None, rare=True
    )


def _layout_field() -> Field:
    """A position as text, which the page's editor writes."""
    return Field("layout", "text", "", "?")


def _walk(walk: Walk, turns_cards: bool = False) -> View:
    """The cards that it turns are sent only for a solution, whose player gave them himself."""
    gestures = [
        [card_name(card), source, to, walk.first + before]
        for card, source, to, before in walk.gestures
    ]
    turned = card_names(walk.start.stock) if turns_cards else []
    return {**face_up_state(walk.start), "turned": turned, "gestures": gestures, "last": walk.last}


def _verdict(advice: Hint) -> list[View]:
    return page_blocks(hint_verdict(replace(advice, purpose=None) if advice.safe else advice))


def _outcome(session: KhrestSession) -> str | None:
    """With an ending, the real cards have yet to get there."""
    if session.ending():
        return solvable_in(len(session.moves))
    return session.outcome() if session.is_over() else None


class _KhrestPage(Page[K]):
    def view(self, session: K) -> View:
        position, ending = session.position, session.ending()
        return {
            "title": session.deal and _("deal {n}").format(n=session.deal),
            "places": {at: place_name(at) for at in (*range(position.rules.sides), CENTRE)},
            **face_up_state(position),
            "move": len(session.moves) + 1,
            "outcome": _outcome(session),
            "walk": ending and _walk(ending, session.solving),
            "solving": session.solving,
            "verdict": page_blocks([session.cut_short()]) if session.hurried else None,
        }

    def reports(self, session: K) -> Reports:
        def review() -> Report:
            document = present_review(session.review(), session.moves)
            return Report(document, replay=None if session.awaits_card else session.page())

        return {"review": review}


class PlayPage(_KhrestPage[KhrestSession]):
    key, kind = "khrest-play", KhrestSession
    title, purpose = N_("Play"), N_("a fresh deal, on the screen")

    def form(self) -> Sequence[Field]:
        return [_deck_field(), _deal_field(), _aces_field()]

    def settings(self, answers: Answers) -> Settings:
        deal = fresh_number() if answers["deal"] is None else answers["deal"]
        cards, rules = numbered_deal(deal, answers["deck"]), Rules(aces=answers["aces"])
        return play_settings(Position.of(cards, rules=rules), deal)

    def shows(self, settings: Settings) -> bool:
        return bool(settings.get("solving")) == (self.key == SolvePage.key)

    def view(self, session: KhrestSession) -> View:
        stuck = not session.solving and stuck_proof(session.position) is not None
        return {**super().view(session), "stuck": stuck}

    def reports(self, session: KhrestSession) -> Reports:
        def hint() -> Report:
            session.adviser.forget()
            advice = session.advice()
            walk = _walk(session.advised_walk()) if advice.plan else None
            return Report(data={"verdict": _verdict(advice), "walk": walk})

        return {**super().reports(session), "hint": hint}


class SolvePage(PlayPage):
    """A game of `play` whose player has given the cards."""

    key = "khrest-solve"
    title, purpose = N_("Solve"), N_("tap in a deal or a position, and see the way")

    def form(self) -> Sequence[Field]:
        return [*super().form(), _layout_field()]

    def settings(self, answers: Answers) -> Settings:
        if answers["deal"] is not None:
            return {**super().settings(answers), "solving": True}
        position = read_position(answers["layout"], answers["deck"], Rules(aces=answers["aces"]))
        return {**play_settings(position, None), "solving": True}


class CoachPage(_KhrestPage[CoachSession]):
    key, kind = "khrest-coach", CoachSession
    title, purpose = N_("Coach"), N_("real cards: tap each one, and win")

    def form(self) -> Sequence[Field]:
        return [_deck_field(), _aces_field(), _layout_field()]

    def settings(self, answers: Answers) -> Settings:
        deck, rules = deck_of(answers["deck"]), Rules(aces=answers["aces"])
        return coach_settings(read_seen(answers["layout"], deck, rules))

    def view(self, session: CoachSession) -> View:
        view = {
            **super().view(session),
            **face_up_state(session.visible()),
            "deck": card_names(session.position.cards),
            "unseen": card_names(session.unseen()),
            "turned": card_names(session.turned),
            "awaits_card": session.awaits_card,
        }
        if not (session.awaits_card or session.is_over()):
            advice = session.advice()
            view["verdict"] = _verdict(advice)
            view["stuck"] = advice.verdict == "stuck"
            view["walk"] = _walk(session.advised_walk()) if advice.plan else None
        return view

    def go_on(self, session: CoachSession) -> None:
        session.adviser.forget()


TABLES = Tables([CoachPage(), PlayPage(), SolvePage()], ["cross.js", "cross.css"])
