"""Proofs in words, `rate` and `--difficulty`."""

import json
from pathlib import Path

import pytest

from podarki.cli.khrest.messages import WORDS

HEARTS_ON_TOP = (
    "N: KH 8C 8H 7C 7H; E: QH 8S 8D 7S 7D; S: JH 6C 6H AC AH; W: TH 6S 6D AS AD; centre: 9D;"
    "stock: ?"
)


def one_line(text):
    return " ".join(text.split())


def test_a_proof_names_the_card_and_its_group(cli):
    result = cli("khrest", "hint", HEARTS_ON_TOP)
    assert result.status == 1
    assert "9D fits on no side, whatever the lower cards do." in one_line(result.out)
    assert "KH QH JH TH 9D (1 position)" in one_line(result.out)
    assert "не ляжет ни на одну" in one_line(
        cli("--lang", "ru", "khrest", "hint", HEARTS_ON_TOP).out
    )


def test_a_huge_count_keeps_every_digit():
    assert "9,007,199,254,740,993 positions" in WORDS["stuck"]({"positions": 2**53 + 1})


def test_rate(cli):
    rating = cli("khrest", "rate", "--deal", 3, "--deck", 12, "--json").json
    assert (rating["length"], rating["deals"]) == (30, 100)
    assert rating["interval"][0] < rating["percentile"] < rating["interval"][1]
    assert ": 30 moves." in cli("khrest", "rate", "--deal", 3, "--deck", 12).out
    lost = cli(
        "khrest", "rate", "--deck", "A234:HD", "--rule", "sides=2", "AD 3D 2D 4D 2H 3H 4H AH"
    )
    assert (lost.status, lost.out.splitlines()[0]) == (1, "Unsolvable.")


@pytest.mark.parametrize(("difficulty", "low", "high"), [("easy", 0, 10), ("hard", 90, 100)])
def test_a_deal_of_a_difficulty(cli, difficulty, low, high):
    options = "--difficulty", difficulty, "--deck", 12, "--json"
    first, second = (cli("khrest", "deal", *options, "--seed", seed).json for seed in (1, 2))
    assert first["number"] != second["number"]
    assert low <= cli("khrest", "rate", *second["deal"], "--json").json["percentile"] <= high
    played = cli("khrest", "play", "--difficulty", difficulty, "--deck", 12, stdin="quit\n")
    assert f"deal {first['number']}" in played.out


def test_a_difficulty_does_not_go_with_cards(cli):
    assert cli("khrest", "play", "KH KD KC KS AH AD AC AS", "--difficulty", "easy").status == 2


@pytest.mark.parametrize("aces", ["strict", "wild"])
def test_solve_writes_a_certificate_and_verify_checks_it(cli, aces):
    rules = "--deck", "A234:HD", "--rule", "sides=2", "--rule", f"aces={aces}"
    lost, won = "AD 3D 2D 4D 2H 3H 4H AH", "4H 3H 2H AH 4D 3D 2D AD"
    assert cli("khrest", "solve", lost, *rules, "-o", "proof.json").status == 1
    proof = Path("proof.json").read_text("utf-8")
    Path("resaved.json").write_text(json.dumps(json.loads(proof), indent=2), "utf-16")
    for name in "proof.json", "resaved.json":
        checked = cli("khrest", "verify", lost, name, *rules, "--json")
        assert (checked.status, checked.json["proved"]) == (0, True)
    refused = cli("khrest", "verify", won, "proof.json", *rules, "--json")
    assert (refused.status, refused.json["proved"]) == (1, False)
    assert refused.json["reason"]["code"].startswith("certificate-")
    assert (
        "ничего не доказывает" in cli("khrest", "verify", won, "proof.json", *rules, lang="ru").out
    )
    assert "another position" in cli("khrest", "verify", won, "proof.json", *rules).out
    Path("empty.json").touch()
    assert cli("khrest", "verify", lost, "empty.json", *rules).status == 2
    cut = cli("khrest", "verify", lost, "-", *rules, stdin=proof[:-20])
    assert (cut.status, "cut short" in cut.err) == (2, True)


RED_FIRST = [rank + suit for suits in ("HD", "CS") for rank in "A89TJQK" for suit in suits]


def test_solve_says_when_a_deck_is_long_by_nature(cli):
    solve = "khrest", "solve", " ".join(RED_FIRST), "--effort", "quick"
    assert "long by nature" in cli(*solve).out.splitlines()[1]
    answer = cli(*solve, "--json").json
    assert answer["long"]["moves"] < answer["lower_bound"] <= answer["length"]


def test_the_coach_warns_before_a_long_turn(cli):
    def said(cards):
        typed = "\n".join([*cards, "quit"])
        return one_line(cli("khrest", "coach", "--deck", 28, stdin=typed).out)

    assert "long by nature" not in said(RED_FIRST[:8])
    assert "it is proved that its first 11 cards take at least" in said(RED_FIRST[:11])
