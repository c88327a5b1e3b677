"""What goes wrong at a phone: double taps, lost answers, stale questions, slips."""

import pytest

from podarki.cli.table.saves import saved_paths
from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from tests.cli.table.server.visitor import visiting

PLAYERS = [["human", "Anna"], ["human", "Boris"]]


@pytest.fixture
def visitor(browser, server, seed_one):
    with visiting(browser, server.url, "small phone") as person:
        yield person


def events():
    lines = saved_paths()[0].read_text("utf-8").splitlines()
    return [line[2:] for line in lines if line[0] in ">+"]


def digits(visitor, points):
    visitor.tap(*(f'.digit:text-is("{digit}")' for digit in str(points)))


def test_a_score_that_another_phone_entered_meanwhile(visitor, server):
    game = visitor.join("khrendiki-sheet", players=PLAYERS)
    digits(visitor, 84)
    visitor.catch_up(server.ask(game, line="84")["game"]["question"])
    assert visitor.text(".display span") == "Deal 1, Anna"
    visitor.tap(".enter")
    visitor.page.wait_for_selector('#toast:has-text("moved on meanwhile. Anna: 84")')
    assert (events(), visitor.page.input_value(".display input")) == (["hand 0 84"], "84")
    visitor.play(".climber", ".enter")
    assert events() == ["hand 0 84", "hand 1 84"]


def test_a_card_that_another_phone_entered_meanwhile(visitor, server):
    game = visitor.join("khrendiki-coach", ["1 6S"], players=PLAYERS)
    visitor.tap('[data-cell="5"]')
    visitor.catch_up(server.ask(game, line="2 8D")["game"]["question"])
    visitor.tap('[data-pick="7H"]')
    visitor.page.wait_for_selector('#toast:has-text("moved on meanwhile")')
    assert events() == ["flip 1 6S", "flip 2 8D"]


def test_a_lost_answer_and_a_silent_computer(visitor):
    visitor.join("khrendiki-sheet", ["84"], players=PLAYERS)
    page, held = visitor.page, []
    page.route("**/api/**", lambda route: held.append((route, route.fetch())))
    digits(visitor, 31)
    visitor.tap(".enter")
    page.wait_for_selector("#silence:not(:empty)")
    visitor.tap(".enter")
    assert page.input_value(".display input") == "31"
    for route, _answer in held:
        route.fulfill(body="the first half of an ans")
    page.unroute_all(behavior="ignoreErrors")
    page.wait_for_selector(".deals")
    page.wait_for_function("!document.querySelector('.display input').value")
    assert (events(), visitor.text("#silence")) == (["hand 0 84", "hand 1 31"], "")


def test_a_double_tap_is_one_step(browser, server):
    with visiting(browser, server.url, "small phone", hasty=True) as visitor:
        page = visitor.page
        page.add_init_script("performance.now = () => window.clock ?? 0")
        visitor.join("chess-referee", ["3 6 buy e4"], variant="v2", banks=20)
        page.evaluate("clock = 1000")
        visitor.play('.asking button:text-is("4")')
        page.evaluate("clock = 1250")
        visitor.tap(".asking .primary")
        page.evaluate("clock = 1400")
        visitor.play('.asking button:text-is("5")')
        assert events()[2:] == ["bid 4", "bid 5"]


def test_a_double_tap_on_begin_makes_one_game(visitor):
    visitor.page.goto(f"{visitor.url}/#/new/khrendiki-sheet")
    visitor.page.wait_for_selector(".form > .primary")
    visitor.page.eval_on_selector(".form > .primary", "begin => (begin.click(), begin.click())")
    visitor.page.wait_for_selector(".keypad")
    assert len(saved_paths()) == 1


def test_a_tapped_deck_is_mended(visitor):
    def pick(*cards):
        visitor.tap(*(f'[data-pick="{card}"]' for card in cards))

    page, cards = visitor.page, card_names(khrest.numbered_deal(5, 8))
    visitor.begin("khrest-solve", deck="12")
    pick(cards[0], "QH", *cards[3:7])
    page.locator(".laid button").nth(1).click()
    pick(cards[2])
    page.locator(".laid button").nth(1).click()
    visitor.tap('button:text-is("Insert before it")')
    pick(cards[1])
    visitor.tap('button:text-is("Clear")', '[aria-label="Undo"]')
    page.select_option('[name="deck"]', "8")
    page.fill('[name="deal"]', "7")
    visitor.tap(".editor .primary", 'dialog button:text-is("The cards that I tapped")')
    page.wait_for_selector(".track")
    moves = khrest.read_moves(" ".join(events()[1:]))
    assert khrest.verify(khrest.Position.of(khrest.numbered_deal(5, 8)), moves).won


def test_a_tap_on_a_preview_only_leaves_it(visitor):
    visitor.join("khrest-play", deck=8)
    visitor.tap(".footing button", ".gesture")
    assert visitor.sees(".preview")
    visitor.tap(".zone-w")
    assert (visitor.sees(".preview"), events()) == (False, [])
    assert "deal" not in visitor.text(".titles")


def test_a_roll_is_corrected_with_its_move(visitor):
    visitor.join("chess-referee", ["6 1 e4", "1 3 e5"])
    visitor.tap('.faces [aria-label="4"]', ".first-die .round")
    visitor.tap(".bar .round:last-child", 'button:text-is("The rolls so far")')
    visitor.tap(".rolls button:first-child", *(f'dialog [aria-label="{face}"]' for face in "25"))
    visitor.play(*(f'dialog [aria-label="{square}"]' for square in ("g1", "f3")))
    visitor.dice(1, 2)
    assert events()[-2:] == ["set roll 1 2 5 g1f3", "roll 1 2"]


def test_a_review_leads_back_to_the_move(visitor):
    visitor.join("chess-referee", ["6 1 e4", "1 3 f6", "5 3 Qh5", "1 4 a6", "5 2 Qxe8"])
    visitor.tap(".ending .primary")
    visitor.play('.moment:has(summary:has-text("a6")) button:text-is("Go back to this move")')
    assert events()[-1] == "d1h5"


def test_the_pgn_is_a_file_with_names_and_a_date(visitor):
    visitor.join("chess-referee", ["6 1 e4"], players=PLAYERS)
    visitor.type("pgn")
    with visitor.page.expect_download() as download:
        visitor.tap("dialog a")
    text = download.value.path().read_text("utf-8")
    assert download.value.suggested_filename.startswith("Anna-Boris-2")
    assert ('[White "Anna"]' in text, '[Date "2' in text) == (True, True)


def test_a_refused_form_says_why(visitor):
    visitor.page.goto(f"{visitor.url}/#/new/chess-referee")
    visitor.fill_in(banks="-3")
    visitor.tap("summary", ".form > .primary")
    visitor.page.wait_for_selector('.status:has-text("Each bank at the start: give a whole")')
    visitor.page.wait_for_selector('[name="banks"]')


@pytest.mark.parametrize(("game", "tap"), [("khrest", ".zone-n"), ("khrendiki", ".cell:enabled")])
def test_a_first_game_teaches_a_rule_at_a_time(visitor, game, tap):
    visitor.go_home()
    visitor.play(f'[data-learn="{game}"]')
    first = visitor.text(".lesson")
    visitor.play(tap)
    assert visitor.text(".lesson") != first


def test_a_player_is_renamed_and_the_game_deleted(visitor):
    visitor.join("khrendiki-sheet", ["84"], players=PLAYERS)
    visitor.tap(".bar .round:last-child", 'button:text-is("Rename a player")')
    visitor.tap('dialog button:text-is("Anna")')
    visitor.page.fill(".typing input", "Anna Karenina")
    visitor.play(".typing button")
    assert visitor.text(".climber .name") == "Anna Karenina"
    visitor.go_home()
    visitor.page.wait_for_selector(".resume a")
    visitor.tap(".saved .round", 'dialog button:text-is("Delete")')
    visitor.page.wait_for_selector(".resume a", state="detached")
    assert saved_paths() == []
