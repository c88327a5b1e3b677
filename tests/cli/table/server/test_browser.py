"""A whole game of each table, tapped through in Chromium at both widths."""

import pytest

from podarki.cli.table.saves import saved_paths
from podarki.solvers import khrest
from podarki.solvers.cards import card_name, card_names
from podarki.solvers.khrendiki import Deal, Setup, decide, shuffled_deck
from tests.cli.table.server.serving import serving
from tests.cli.table.server.visitor import visiting


@pytest.fixture(params=[("phone", "ru"), ("desktop", "en")], ids=["phone", "desktop"])
def visitor(request, browser, server, seed_one):
    with visiting(browser, server.url, *request.param) as person:
        yield person


def in_terminal(cli, table):
    return cli(*table.split(), "--resume", "--json").json


def open_review(visitor):
    visitor.tap(".ending .primary")
    visitor.page.wait_for_selector("dialog .report")


def test_the_khrest_coach(visitor, cli):
    cards = card_names(khrest.numbered_deal(3, 12))
    visitor.begin("khrest-coach", deck="12")
    for card in cards:
        visitor.card(card)
    visitor.tap(".track .primary")
    move = visitor.page.input_value('.track [type="number"]')
    visitor.page.reload()
    assert visitor.page.input_value('.track [type="number"]') == move
    visitor.page.keyboard.press("End")
    assert visitor.page.get_attribute("#place-0", "data-pile") == "KH QH AH"
    open_review(visitor)
    game = in_terminal(cli, "khrest coach")
    assert (game["won"], game["cards"]) == (True, cards)


def test_khrest_played(visitor, cli):
    visitor.begin("khrest-play", deck="8")
    visitor.play(".zone-n")
    visitor.play(".bar .round:nth-of-type(2)")
    for side in "es":
        visitor.play(".zone-c", f".zone-{side}")
    while not visitor.sees(".ending"):
        if not visitor.sees(".footing .primary"):
            visitor.tap(".footing .row button")
        visitor.play(".footing .primary")
    game = in_terminal(cli, "khrest play")
    assert (game["won"], game["moves"][:2]) == (True, ["KD-E", "KC-S"])


def test_a_deal_is_tapped_in_and_solved(visitor, cli):
    cards = khrest.numbered_deal(5, 8)
    visitor.begin("khrest-solve", deck="8")
    visitor.tap(
        *(f'[data-pick="{card}"]' for card in card_names(cards[:-1])), ".editor .row .primary"
    )
    visitor.page.wait_for_selector(".track")
    moves = khrest.read_moves(" ".join(in_terminal(cli, "khrest play")["moves"]))
    assert khrest.verify(khrest.Position.of(cards), moves).won


def test_the_sheet(visitor, cli):
    names = ["Аня", "<b>Bob</b>", "Вера"]
    visitor.begin("khrendiki-sheet", names)
    for points in (300, 5, 7, 400, 0, 9):
        visitor.score(points)
    visitor.tap(".deals tr:nth-child(2) td:nth-child(3) button")
    visitor.score(105)
    for points in (120, 1, 2):
        visitor.score(points)
    assert visitor.page.locator(".climber .name").all_inner_texts() == names
    open_review(visitor)
    game = in_terminal(cli, "khrendiki sheet")
    assert (game["totals"], game["winners"]) == ([777, 106, 18], [0])


def test_the_khrendiki_coach(visitor, cli):
    setup = Setup()
    deal = Deal(setup, shuffled_deck(setup, 2))
    while not deal.over:
        deal = deal.play(decide(deal.position(), "greedy"))
    visitor.begin("khrendiki-coach")
    drawn_unseen = False
    for before, action, after in deal.steps():
        if drawn_unseen and before.seat == 1:
            if action.verb == "pass":
                continue
            visitor.tap(".controls > button")
        shown = {"flip": after.field[(action.cell or 1) - 1], "beat": action.card}.get(action.verb)
        if action.verb == "draw" and before.seat == 0:
            shown = before.deck[-before.stock]
        visitor.act(action, [] if shown is None else [f'[data-pick="{card_name(shown)}"]'])
        drawn_unseen = action.verb == "draw" and before.seat == 1
    assert in_terminal(cli, "khrendiki coach")["totals"] == list(deal.scores)


def test_khrendiki_played(visitor, cli):
    visitor.begin("khrendiki-play", one_deal=1)
    while not visitor.sees(".ending"):
        visitor.take_a_turn()
    (deal,) = in_terminal(cli, "khrendiki play")["deals"]
    assert [int(text) for text in visitor.page.locator(".seat em").all_inner_texts()] == deal[
        "scores"
    ]


def test_the_banker(visitor, cli):
    visitor.begin("chess-referee", ["Аня", "Bob"], variant=1, banks="20")
    for dice, move in (((1, 2), "f2f3"), ((1, 5), "e7e5"), ((1, 4), "g2g4")):
        visitor.dice(*dice)
        visitor.move(move)
    visitor.tap(".asking .row button:last-child")
    visitor.score(3)
    visitor.play(".asking .row button:nth-child(2)")
    visitor.dice(3, 6)
    visitor.move("d8h4")
    visitor.play('.asking button:text-is("10")')
    visitor.play('.asking button:text-is("11")')
    visitor.play(".asking .primary")
    open_review(visitor)
    visitor.tap(".report a")
    visitor.page.wait_for_selector("#curve")
    game = in_terminal(cli, "chess referee")
    assert (game["result"], game["rolls"][-1]["bids"]) == ("0-1", [10, 11])


def test_chess_played(visitor, cli):
    visitor.begin("chess-play")
    while not visitor.sees(".ending"):
        visitor.tap(".squares .movable")
        visitor.play(".squares .target")
    assert in_terminal(cli, "chess play")["ending"] == "king-captured"


def test_a_restarted_server_loses_nothing(browser, cli):
    with serving() as first, visiting(browser, first.url) as visitor:
        visitor.begin("khrendiki-sheet")
        visitor.score(84)
        address = visitor.page.url
    with serving(port=first.port) as second, visiting(browser, second.url) as visitor:
        visitor.page.goto(address)
        visitor.page.wait_for_selector(".keypad")
        visitor.page.keyboard.type("31\n")
        visitor.page.wait_for_selector(".deals")
    assert (len(saved_paths()), in_terminal(cli, "khrendiki sheet")["totals"]) == (1, [84, 31])
