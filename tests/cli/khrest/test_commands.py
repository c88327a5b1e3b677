"""`deal`, `solve`, `verify` and `rules`."""

import json
import re
from pathlib import Path

import pytest

from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from podarki.solvers.khrest.rules import Position
from podarki.solvers.records import record

SMALL = ("--deal", 2, "--deck", 8)
STUCK = (
    "centre: 6D; N: 9C 8D 7D 7C 7H AH; E: KD KC KH 9S 8H; S: QD 6S 6H 6C AD; W: JS TH;"
    "stock: AC AS 7S 8C 8S 9H 9D TD TC TS JH JD JC QH QC QS KS"
)
TWO_SIDES = ("--deck", "A234:HD", "--rule", "sides=2", "AD 3D 2D 4D 2H 3H 4H AH")


def answer_with(monkeypatch, **fields):
    monkeypatch.setattr(khrest, "solve", lambda position, **_: khrest.Answer(position, **fields))


def test_deal(cli):
    assert cli("khrest", "deal", "--deal", 32001, "--deck", 52).out.startswith("4C AC JD 8H 5S ")
    assert cli("khrest", "deal", "--deal", 1, "--deck", 8, "--json").json == {
        "deal": ["KD", "KC", "AD", "KH", "KS", "AS", "AH", "AC"],
        "number": 1,
        "rules": {"aces": "strict", "sides": 4},
    }


@pytest.mark.parametrize("options", [[], ["--json"]])
@pytest.mark.parametrize("lang", ["en", "ru"])
def test_what_deal_prints_is_a_deal(cli, options, lang):
    printed = cli("khrest", "deal", "--deal", 9, *options, lang=lang).out
    assert khrest.read_position(printed) == Position.of(khrest.numbered_deal(9))


def test_solve_gives_the_same_json_for_every_input_and_language(cli):
    cards = card_names(khrest.numbered_deal(2, 8))
    Path("мой расклад.txt").write_bytes("\r\n".join(["Расклад", *cards]).encode("utf-16"))
    answer = cli("khrest", "solve", *SMALL, "--optimal", "--json").json
    assert (answer["verdict"], answer["length"], answer["optimal"]) == ("solvable", 10, True)
    assert (len(answer["moves"]), answer["rules"]) == (10, {"aces": "strict", "sides": 4})
    for source in (cards, [" ".join(cards)], ["мой расклад.txt"], ["-"]):
        arguments = ["хрест", "решить", *source, "--optimal", "--json"]
        assert cli(*arguments, stdin=json.dumps(cards), lang="ru").json == answer


@pytest.mark.parametrize(
    ("options", "how"),
    [
        ([], {}),
        (["--json"], {}),
        ([], {"lang": "ru"}),
        ([], {"terminal": True}),
        ([], {"encoding": "ascii"}),
        ([], {"lang": "ru", "encoding": "ascii"}),
        ([], {"lang": "ru", "encoding": "cp1251"}),
    ],
    ids=str,
)
def test_verify_reads_what_solve_prints(cli, options, how):
    start = ("--deal", 3, "--deck", 24)
    length = cli("khrest", "solve", *start, "--effort", "quick", "--json").json["length"]
    printed = cli("khrest", "solve", *start, "--effort", "quick", *options, **how).out
    stdin = printed.encode(how.get("encoding", "utf-8"))
    result = cli("khrest", "verify", *start, "-", "--json", stdin=stdin)
    assert (result.status, result.json["won"], result.json["length"]) == (0, True, length)


def test_the_answer_comes_first_and_moves_are_grouped_by_turned_card(cli):
    text = cli("khrest", "solve", *SMALL, "--optimal").out
    assert text.startswith("Solvable in 10 moves. No solution is shorter.\n")
    assert re.findall(r"^ +(\w\w) +\d+ \|", text, re.M) == card_names(khrest.numbered_deal(2, 8))
    assert cli("khrest", "solve", *SMALL, "--optimal", lang="ru").out.startswith(
        "Складывается за 10 ходов."
    )


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_a_long_solution_has_tables_and_fits_80_columns(cli, lang):
    text = cli("khrest", "solve", "--deal", 1, "--effort", "quick", lang=lang).out
    assert 3 <= text.count("┌") / 5 <= 31
    assert max(map(len, text.splitlines())) <= 80


def test_a_won_position_needs_no_move(cli):
    won = "N: KH AH; E: KD AD; S: KC AC; W: KS AS"
    printed = cli("khrest", "solve", won).out
    assert "already won" in printed
    assert cli("khrest", "verify", won, printed, "--json").json["won"]


@pytest.mark.parametrize(
    ("arguments", "said"), [([STUCK], "No moves turn"), (TWO_SIDES, "39 positions")]
)
def test_unsolvable_comes_with_its_proof(cli, arguments, said):
    result = cli("khrest", "solve", *arguments, "--json")
    assert (result.status, result.json["verdict"]) == (1, "unsolvable")
    assert result.json["proof"]["code"] in ("stuck", "exhausted")
    assert said in " ".join(cli("khrest", "solve", *arguments, "-o", "proof.json").out.split())
    assert cli("khrest", "verify", *arguments, "proof.json").status == 0


def test_giving_up_is_not_worded_as_a_proof(cli, monkeypatch):
    answer_with(monkeypatch, verdict="unknown", reason=record("time-limit", seconds=2.0))
    result = cli("khrest", "solve", *SMALL)
    assert result.status == 3
    stop, verdict = result.out.splitlines()
    assert ("--time-limit" in stop, verdict.startswith("Unknown")) == (True, True)


def test_an_unproved_solution_is_done_and_states_its_bound(cli, monkeypatch):
    answer_with(monkeypatch, verdict="solvable", length=900_000, lower_bound=1234)
    result = cli("khrest", "solve", *SMALL, "--optimal")
    assert result.status == 0
    assert "lower bound is 1,234" in result.out
    assert "-o FILE" in result.out


def test_the_moves_go_to_a_file(cli):
    cli("khrest", "solve", *SMALL, "-o", "moves.txt")
    assert cli("khrest", "verify", *SMALL, "moves.txt", "--json").json["won"]


@pytest.mark.parametrize(
    ("moves", "number", "code", "said"),
    [
        ("9H-N", 1, "khrest-face-down", "9H is still face down"),
        ("2H-N", 1, "khrest-not-in-deck", "2H is not in this deck"),
        ("JD-C", 1, "khrest-already-there", "already on the centre"),
        ("JD-N 9H-N", 2, "khrest-clash", "9H does not fit on JD (north)"),
        ("JD-N JD-E", 2, "khrest-side-to-side", "must pass the centre"),
        ("JD-N 9H-E JC-E", 3, "khrest-too-high", "which is lower"),
        ("JD-N 9H-E JC-N JD-C", 4, "khrest-covered", "JD lies under JC"),
    ],
)
def test_verify_names_the_first_illegal_move(cli, moves, number, code, said):
    result = cli("khrest", "verify", "--deal", 1, moves, "AS-N", "--json")
    assert (result.status, result.json["valid"], result.json["won"]) == (1, False, False)
    assert (result.json["move"], result.json["reason"]["code"]) == (number, code)
    assert said in cli("khrest", "verify", "--deal", 1, moves).out
    assert f"Ход {number}," in cli("khrest", "verify", "--deal", 1, moves, lang="ru").out


def test_legal_moves_that_do_not_win(cli):
    result = cli("khrest", "verify", "--deal", 1, "JD-E", "--json")
    assert (result.status, result.json["valid"], result.json["won"]) == (0, True, False)


def test_verify_follows_the_house_rules(cli):
    arguments = ("khrest", "verify", "AH KS KH KD KC AD AC AS", "AH-N KS-N")
    assert (cli(*arguments).status, cli(*arguments, "--rule", "aces=wild").status) == (1, 0)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["solve"], "or --deal N"),
        (["solve", "KH", "--deal", 1], "not both"),
        (["solve", "--deal", 0], "There is no deal 0"),
        (["solve", "--deal", 1, "--deck", 35], "no deck of 35"),
        (["solve", "KH AS AH KS", "--rule", "sides=3"], "no home for S"),
        (["solve", "--deal", 1, "--deck", 28, "--rule", "sides=3"], "6 to 39, in steps of 3"),
        (["solve", "--deal", 1, "--rule", "ace=wild"], "Did you mean 'aces'?"),
        (["solve", "--deal", 1, "--rule", "aces=wlid"], "Did you mean 'wild'?"),
        (["solve", "--deal", 1, "--rule", "wild"], "NAME=VALUE"),
        (["solve", "--deal", 1, "--time-limit", "nan"], "not a number of seconds"),
        (["solve", "--deal", 1, "--html", "nowhere/page.html"], "no such folder"),
        (["solve", "KH KD KC KS AH AD AC"], "Missing from the deck of 8: AS."),
        (["solve", "KH KD KC KS AH AD AC AC"], "AS. Given more than once: AC."),
        (["solve", "KH KD KZ"], "Line 1, column 7: 'KZ' is not a card"),
        (["solve", "N: KH; stock: ?"], "order of the whole stock"),
        (["solve", "N: KH; stok: AH"], "Did you mean 'stock'?"),
        (["solve", "deal.txt"], "There is no file 'deal.txt'"),
        (["solve", "."], "it is a folder"),
        (["solve", "-"], "no cards"),
        (["solve", "KH " * 40_000], "limit of 100,000 bytes"),
        (["verify", "--deal", 1], "and then the moves"),
        (["verify", "-", "-"], "Only one argument"),
        (["verify", "--deal", 1, "JD-С"], "север or the centre"),
        (["deal"], "Say which deal"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_explained(cli, arguments, said):
    result = cli("khrest", *arguments)
    assert (result.status, result.out) == (2, "")
    assert said in result.err
    assert cli("khrest", *arguments, lang="ru").err.startswith("Ошибка: ")


def test_a_skipped_title_is_told_even_when_it_was_a_mistyped_card(cli):
    result = cli("khrest", "solve", "KX\nKD\nKC\nKS\nAH\nAD\nAC\nAS", "--json")
    assert "skipped as a title: 'KX'" in result.err
    assert result.json["error"]["missing"] == ["KH"]


def test_rules(cli):
    assert "aces=strict|wild" in cli("khrest", "rules").out
    assert "буби" in cli("хрест", "правила", lang="ru").out
    assert cli("khrest", "rules", "--rule", "aces=wild", "--json").json == {
        "choices": {"aces": ["strict", "wild"], "sides": ["4", "3", "2"]},
        "rules": {"aces": "wild", "sides": 4},
    }


@pytest.mark.parametrize("sides", [3, 2])
@pytest.mark.parametrize("sized", [True, False], ids=["--deck", "the usual deck"])
def test_every_command_takes_the_deck_of_fewer_sides(cli, sides, sized):
    options = ("--rule", f"sides={sides}", *(("--deck", 9 * sides) if sized else ()))

    def run(*arguments):
        result = cli("khrest", *arguments, *options, "--json", stdin="")
        assert "error" not in result.json, arguments
        return result.json

    cards = run("deal", "--deal", 1)["deal"]
    assert sorted(cards) == sorted(rank + suit for rank in "A6789TJQK" for suit in "HDC"[:sides])
    assert run("solve", " ".join(cards))["verdict"] == "unsolvable"
    assert run("rate", "--deal", 1)["verdict"] == "unsolvable"
    assert run("verify", "--deal", 1, "JD-N")["valid"]
    assert not run("review", "JD ?", "JD-N", "--time-limit", 0)["won"]
    assert len(run("hint", "centre: JD; stock: ?", "--time-limit", 0)["deck"]) == 9 * sides
    assert len(run("odds", "--time-limit", 0)["deck"]) == 9 * sides
    assert run("batch", "-n", 1, "--jobs", 1)["unsolvable"] == 1
    assert run("graph", "--deal", 1, "--max-nodes", 2)["nodes"] == 2
    assert run("play")["rules"]["sides"] == run("coach")["rules"]["sides"] == sides


@pytest.mark.parametrize(
    "arguments",
    [
        ("solve", *SMALL),
        ("rate", *SMALL),
        ("hint", STUCK),
        ("odds", "--player", "casual:10"),
        ("review", "6H 7H 8H 9H 6D ?", "6H-N 7H-E 8H-S 9H-W"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_search_that_was_stopped_says_so_first(cli, arguments):
    stopped = ("khrest", *arguments, "--time-limit", 0)
    assert cli(*stopped).out.startswith("The time ran out")
    assert cli(*stopped, "--json").json["reason"]["code"] == "time-limit"


def test_a_solution_found_in_haste_says_so_on_its_page_and_still_verifies(cli):
    printed = cli("khrest", "solve", *SMALL, "--time-limit", 0, "--html", "page.html").out
    assert "The time ran out" in Path("page.html").read_text("utf-8")
    assert cli("khrest", "verify", *SMALL, "-", "--json", stdin=printed).json["won"]
