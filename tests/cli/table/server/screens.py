"""A walk through every screen of the page. Each tour yields a name whenever one is shown.

`python -m tests.cli.table.server.pictures FOLDER` takes their pictures.
"""

from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from tests.cli.table.server.serving import Client

NAMES = {
    "en": "Alexandra Alexander Margaret Marianne Constantine Christopher Elizabeth Maximilian",
    "ru": "Александра Александр Маргарита Марианна Константин Владислав Елизавета Святослав",
}
FIELD_OF_NO_LINE = "9H TD JC JS QC 9D TH KH QS"
STUCK = "N: AD; E: JD; S: QD; W: KD; centre: KH; stock: AH JH QH AC JC QC KC AS JS QS KS"


def people(language, count):
    return [["human", name] for name in NAMES[language].split()[:count]]


def first_screens(visitor, _language):
    page = visitor.page
    visitor.go_home()
    yield "home"
    visitor.tap(".home > .quiet")
    page.wait_for_selector(".invitation input")
    yield "another phone"
    visitor.close()
    for game in ("khrest", "khrendiki", "chess"):
        visitor.go_home()
        visitor.tap(f'[data-rules="{game}"]')
        page.wait_for_selector("dialog figure")
        yield f"rules of {game}"
        visitor.close()
        visitor.play(f'[data-learn="{game}"]')
        page.wait_for_selector(".lesson")
        yield f"first game of {game}"
    visitor.go_home()
    page.wait_for_selector(".saved .entry")
    page.locator(".saved").scroll_into_view_if_needed()
    yield "saved games"
    for form in page.eval_on_selector_all(".games .entry", "all => all.map(one => one.href)"):
        page.goto(form)
        page.wait_for_selector("form")
        visitor.tap(*["summary"] * visitor.sees("summary"))
        while visitor.sees(".names > button"):
            visitor.tap(".names > button")
        page.evaluate("scrollTo(0, 0)")
        yield f"form of {form.rpartition('/')[2]}"
        visitor.go_home()


def reviewed(visitor, table):
    visitor.type("review")
    visitor.page.wait_for_selector("dialog .report")
    yield f"review of {table}"
    if visitor.sees(".moment"):
        visitor.tap(".moment > summary")
        visitor.page.locator(".moment").last.scroll_into_view_if_needed()
        yield f"moment of {table}"
    if visitor.sees(".report a"):
        visitor.tap(".report a")
        visitor.page.wait_for_selector("#slider")
        yield f"replay of {table}"
        visitor.tap("#to-rules")
        visitor.page.wait_for_selector("dialog figure")
    visitor.close()


def hinted(visitor, table):
    visitor.type("hint")
    visitor.page.wait_for_selector(".advice")
    yield f"hint of {table}"
    visitor.tap(".advice")
    yield f"figures of {table}"
    visitor.close()


def khrest_tables(visitor, _language):
    page = visitor.page
    for deck in (36, 52):
        visitor.join("khrest-coach", card_names(khrest.numbered_deal(1, deck))[:9], deck=deck)
        page.wait_for_selector(".gesture")
        yield f"coach of {deck}"
    visitor.tap(".bar .round:last-child")
    yield "menu"
    visitor.close()
    visitor.type("help")
    page.wait_for_selector("dialog .report")
    yield "commands"
    visitor.join("khrest-play", ["done"] * 6, deck=16, deal=1)
    visitor.type("hint")
    visitor.tap(".gesture")
    page.wait_for_selector(".preview")
    yield "preview"
    visitor.join("khrest-play", ["QH-S JS-N KH-E QC-E QS-S KD-W KS-W TS-S"], deck=24, deal=13)
    yield "stuck"
    yield from reviewed(visitor, "khrest")
    visitor.join("khrest-solve", deal=1)
    page.wait_for_selector(".track")
    page.fill('.track [type="number"]', "120")
    page.keyboard.press("Enter")
    yield "solution"
    visitor.join("khrest-solve", deck=16, layout=STUCK)
    page.wait_for_selector(".verdict .bad")
    yield "proof"
    page.goto(f"{visitor.url}/#/new/khrest-solve")
    page.select_option('[name="deck"]', "52")
    visitor.tap(*(f'[data-pick="{card}"]' for card in ("TH", "2S", "KD")), ".laid button")
    yield "editor"


def khrendiki_tables(visitor, language):
    page = visitor.page
    visitor.join(
        "khrendiki-sheet", ["400 5 7 9", "400 1 2 3", "1 2 3 4"], players=people(language, 4)
    )
    page.wait_for_selector(".chance:not(:empty)")
    yield "sheet of four"
    eight = people(language, 8)
    visitor.join("khrendiki-sheet", ["400 1 2 3 4 5 6 7"] * 2 + ["105"], players=eight, deck=54)
    page.wait_for_selector(".chance:not(:empty)")
    yield "sheet of eight"
    visitor.tap(".past")
    yield "deals of eight"
    visitor.tap("dialog .deals button")
    yield "corrected score"
    visitor.close()
    visitor.tap(".by-cards")
    yield "score by the cards"
    visitor.close()
    yield from reviewed(visitor, "a sheet")
    visitor.join("khrendiki-coach", players=eight, deck=54)
    page.wait_for_selector(".cell.best")
    yield "coach of eight"
    visitor.tap('[data-cell="5"]')
    yield "flipped card"
    visitor.join("khrendiki-play", players=eight, shared=False)
    visitor.tap('[data-seat="0"]')
    page.wait_for_selector(".invitation input")
    yield "seats"
    visitor.close()
    yield "waiting for guests"
    players = [eight[0], *[["easy", ""]] * 7]
    visitor.join("khrendiki-play", players=players, deck=24, ending="literal")
    visitor.type("rules")
    page.wait_for_selector("dialog figure")
    yield "house rules"
    visitor.close()
    yield from hinted(visitor, "khrendiki")
    visitor.type("odds")
    page.wait_for_selector("dialog .report")
    yield "odds"
    visitor.close()
    visitor.take_a_turn()
    yield "deal of eight"
    while not visitor.sees(".dismiss"):
        visitor.take_a_turn()
    yield "result of a deal"
    visitor.tap(".dismiss")
    yield from reviewed(visitor, "khrendiki")


def khrendiki_turns(visitor, language):
    page, three = visitor.page, people(language, 3)
    rules = {"players": three, "deck": 24, "draw": "any-time", "ending": "literal"}
    game = visitor.join("khrendiki-play", ["draw"] * 3, shared=True, **rules)
    yield "covered cards"
    Client(visitor.port).ask(game, sit=[1])
    page.wait_for_selector(".status .primary")
    yield "consent"
    cards = iter(["AH", "AD", "AC", "AS", "KS"])
    flips = [f"{cell} {card}" for cell, card in enumerate(FIELD_OF_NO_LINE.split(), 1)]
    draws = [f"draw {next(cards)}" if seat == 0 else "draw" for seat in [0, 1, 2] * 5]
    visitor.join("khrendiki-coach", [*draws, *flips], **rules)
    page.wait_for_selector(".keypad")
    yield "scores for the coach"
    visitor.join("khrendiki-sheet", ["outright 2", "5 9 0"], players=three, deck=38)
    yield "end of a match"


def chess_tables(visitor, language):
    page, two = visitor.page, people(language, 2)
    visitor.join(
        "chess-referee", ["1 2 f3", "1 5 e5", "1 4 g4"], players=two, variant="v2", banks=20
    )
    visitor.tap('.faces [aria-label="3"]')
    yield "dice"
    visitor.play('.faces [aria-label="6"]')
    visitor.tap('.squares [aria-label="d8"]')
    yield "move"
    yield from hinted(visitor, "chess")
    visitor.type("buy Qh4")
    page.wait_for_selector('.asking button:text-is("10")')
    yield "auction"
    visitor.type("history")
    page.wait_for_selector(".rolls")
    yield "rolls"
    visitor.tap(".rolls button", *(f'dialog .faces [aria-label="{face}"]' for face in (2, 6)))
    page.wait_for_selector(".correcting")
    yield "corrected roll"
    visitor.close()
    visitor.play(".asking .primary")
    yield "end of chess"
    visitor.type("pgn")
    page.wait_for_selector("dialog a")
    yield "pgn"
    visitor.close()
    yield from reviewed(visitor, "chess")
    visitor.join("chess-play", ["1 6 e4"], players=[two[0], ["hard", ""]], own_dice=True)
    yield "dice for the computer"
    yield from reviewed(visitor, "a computer's game")


def the_tutor(visitor, language):
    page = visitor.page
    for game in ("khrest", "khrendiki", "chess"):
        visitor.join(f"{game}-puzzle")
        page.wait_for_selector(".task")
        yield f"puzzle of {game}"
        visitor.play(".task button")
        yield f"answer of {game}"
    rolls = ["1 6 e4", "1 6 f6", "5 6 Qh5", "1 6 a6"]
    visitor.join("chess-referee", rolls, players=people(language, 2))
    visitor.type("review")
    visitor.tap(".moment[open] .primary")
    page.wait_for_selector(".task")
    visitor.move("g7g6")
    assert visitor.sees(".solution .good")
    yield "second try"
    visitor.tap(".controls > .primary")
    page.wait_for_selector(".dice-picker")
    visitor.go_home()
    visitor.tap(".saved > button:not(.quiet)")
    page.wait_for_selector("dialog table")
    yield "progress"
    visitor.close()


TOURS = [first_screens, khrest_tables, khrendiki_tables, khrendiki_turns, chess_tables, the_tutor]
