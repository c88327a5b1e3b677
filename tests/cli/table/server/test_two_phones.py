"""Two browsers that share no cookie play each other, as on a home network."""

from contextlib import contextmanager

import pytest

from podarki.cli.table.face import face_of
from podarki.cli.table.saves import GameFile, saved_paths
from podarki.cli.table.server.guard import Admission
from podarki.cli.table.sitting import Sitting
from podarki.solvers import chess
from podarki.solvers.cards import card_name, card_names
from podarki.solvers.khrendiki import decide
from tests.cli.table.server.serving import cards_in, serving
from tests.cli.table.server.visitor import visiting


def saved_sitting():
    game = GameFile(saved_paths()[0]).read()
    return Sitting(face_of(game).kind, game)


@pytest.fixture
def seated(browser, cli, seed_one):
    @contextmanager
    def at_table(table, **choices):
        admission = Admission()
        with (
            serving(admission) as server,
            visiting(browser, server.url, "small phone", "ru") as anna,
            visiting(browser, server.url, "small phone", "en") as boris,
        ):
            anna.page.goto(f"{server.url}/?token={admission.token}#/new/{table}")
            anna.page.locator(".names select").last.select_option(index=0)
            anna.fill_in(["Anna", "Boris"], **choices)
            anna.tap(".form > .primary", '[data-seat="0"]')
            anna.page.wait_for_selector(".invitation img")
            anna.page.wait_for_function(
                "document.querySelector('.invitation input').value.endsWith('/1')"
            )
            boris.open(anna.page.input_value(".invitation input"))
            anna.page.wait_for_selector("dialog", state="detached")
            assert admission.token in boris.page.url
            yield anna, boris

    return at_table


def test_a_deal_with_jokers(seated):
    with seated("khrendiki-play", deck=1, one_deal=1) as phones:
        answers, heard, kept_secret = [[], []], [set(), set()], [set(), set()]
        for phone, own in zip(phones, answers, strict=True):
            phone.page.on("requestfinished", lambda sent, own=own: own.append(sent.response()))
        while not (deal := (sitting := saved_sitting()).session.deal).over:
            for seat, phone in enumerate(phones):
                phone.catch_up(sitting.game.question)
                new, answers[seat][:] = answers[seat][:], []
                heard[seat] |= cards_in(each.text() for each in new if "/api/" in each.url)
                own, others = (set(card_names(deal.secrets[at])) for at in (seat, 1 - seat))
                assert (heard[seat] & others, own - heard[seat]) == (set(), set())
                assert phone.page.locator(".mine .secret").count() == len(own)
                kept_secret[seat] |= own
            assert not phones[1 - deal.seat].sees(".actions button, .cell:enabled")
            action = decide(deal.position(), "greedy")
            choices = [each for each in deal.legal_actions() if each.cell == action.cell]
            asks = action.cell and len(choices) > 1
            choice = (
                f'dialog [data-pick="{card_name(action.card)}"]'
                if action.card is not None
                else "dialog .sheet > button"
            )
            phones[deal.seat].act(action, [choice] if asks else [])
        assert deal.setup.deck == 38
        assert all(kept_secret)
        for phone in phones:
            phone.page.wait_for_selector(".ending")
            assert tuple(map(int, phone.page.locator(".seat em").all_inner_texts())) == deal.scores


def test_a_game_of_version_2(seated):
    """White buys his first move, and then plays well; Black bids once, and plays badly."""
    with seated("chess-play", variant=1, banks="20") as phones:
        while not (session := (sitting := saved_sitting()).session).is_over():
            referee = session.referee
            side, position = referee.speaker, referee.position
            for phone in phones:
                phone.catch_up(sitting.game.question)
            assert not phones[1 - side].sees(".asking button, .squares :enabled")
            if referee.phase == "auction":
                bids = len(referee.current.bids) < 2 and not referee.rolls
                phones[side].play(
                    ".asking .row:has(+ .row) > :first-child" if bids else ".asking .primary"
                )
                continue
            dice = referee.current.dice
            actions = [each.action for each in chess.analyse(position, dice, depth=1).choices]
            if not referee.rolls:
                move = next(
                    move for move in position.for_sale() if move not in position.dice_moves(dice)
                )
            else:
                move = actions[-side].move
            if move is None:
                phones[side].play('.asking button:text-matches("Pass|Пас")')
            else:
                phones[side].move(move.uci)
        assert len(session.referee.rolls[0].bids) == 2
        for phone in phones:
            phone.page.wait_for_selector(".ending")


def test_an_undo_is_asked_for_and_granted(seated):
    with seated("khrendiki-play") as (anna, boris):
        anna.play('[data-cell="1"]')
        boris.play('[data-cell="2"]:enabled')
        anna.catch_up(saved_sitting().game.question)
        anna.tap(".bar .round:nth-of-type(2)")
        boris.page.wait_for_selector(".status .primary")
        assert boris.text(".status span").startswith("Anna: may I take back")
        boris.play(".status .primary")
        assert len(saved_sitting().session.deal.actions) == 1
