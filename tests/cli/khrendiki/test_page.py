import pytest

from podarki.solvers.cards import card_named, card_names
from podarki.solvers.khrendiki import Deal, Setup, read_action


def cards_in(page, selector):
    return page.eval_on_selector_all(
        f"{selector} .card", "cards => cards.map(card => card.dataset.card)"
    )


@pytest.mark.parametrize(
    ("viewport", "lang", "seats"), [("desktop", "en", 2), ("phone", "ru", 2), ("phone", "en", 8)]
)
def test_the_page_reaches_the_end_of_the_deal(cli, open_page, tmp_path, viewport, lang, seats):
    options = ["--players", ",".join(["greedy"] * seats), "--deck", 54, "--html", "deal.html"]
    row = cli("khrendiki", "replay", *options, "--json", lang=lang).json
    deal = Deal(Setup(seats, 54), list(map(card_named, row["deck"])))
    deal = deal.play(*map(read_action, row["actions"]))
    page = open_page(tmp_path / "deal.html", viewport)
    assert cards_in(page, "#field") == ["?"] * 9
    page.click("#next")
    assert cards_in(page, "#field").count("?") == 8
    page.keyboard.press("End")
    assert page.get_attribute("body", "data-step") == str(len(row["actions"]))
    assert cards_in(page, "#field") == card_names(cell for cell in deal.field if cell != "-")
    assert cards_in(page, ".seat:first-child") == card_names(deal.hands[0])
    assert page.locator(".score").all_inner_texts() == list(map(str, row["scores"]))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_match_and_its_names_as_text(cli, open_page, tmp_path):
    name = "A</script><b>x"
    options = ["--players", "greedy,pips", "--json", "--matches"]
    row = cli("khrendiki", "replay", *options).json
    script = "\n".join(action for deal in row["deals"] for action in deal["actions"])
    cli("khrendiki", "play", "--players", f"{name},Boris", "--html", "match.html", stdin=script)
    page = open_page(tmp_path / "match.html")
    page.click("#last")
    assert page.locator(".name").all_inner_texts() == [name, "Boris"]
    assert page.locator(".total").all_inner_texts() == [f"total {n}" for n in row["totals"]]
    assert "The winner of the match" in page.inner_text("#caption")
