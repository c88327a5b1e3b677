import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from podarki.cli.document import CutShort
from podarki.cli.khrendiki.present import present_hint, present_odds
from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki import Match, hint, odds, read_position
from tests.solvers.khrendiki.tables import ENDGAME, MIDDLE


def test_score(cli):
    hand = "JH JD JC QH QD QC QS KH KD AS 10S"
    result = cli("khrendiki", "score", hand, "--json").json
    assert result["points"] == sum(item["points"] for item in result["items"]) == 179
    assert "Triad of Khrendiki, ×5" in cli("khrendiki", "score", hand).out
    russian = cli("хрендики", "очки", "Кч Кб Кк Кп джокер", lang="ru").out
    assert "Каре Начайников" in russian
    assert "161 очко" in russian


def test_scores_and_rules_import_nothing_heavy():
    script = (
        "import sys; from podarki.cli.main import run\n"
        "for words in ['score', 'JH JD JC'], ['rules'], ['rules', '--rule', 'jokers=2']:\n"
        "    for form in [], ['--json']: assert not run(['khrendiki', *words, *form])\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert {"numba", "numpy"}.isdisjoint(done.stderr.decode().split())


def test_hint(cli):
    result = cli("khrendiki", "hint", "-", "--json", stdin=ENDGAME).json
    assert result["actions"][0].items() >= {"action": "beat 4 QC", "win": 1, "score": 142}.items()
    assert (result["exact"], result["rules"]["jokers"]) == (True, 0)
    text = cli("khrendiki", "hint", MIDDLE, "--simulations", 3, "--totals", "677,0").out
    assert "Wins the match" in text
    assert "cannot be told apart" in text


def test_a_hint_shows_the_position_and_whom_it_assumes(cli):
    position = "field: 7h 9h kh / ? 9d 6h / 8s 9c ah; me: 10s*; opponent: jc ?; turn: flip 7h"
    arguments = ["khrendiki", "hint", position, "--simulations", 3, "--players", "pips,random"]
    text = cli(*arguments).out
    for said in ("In the stock: 24", "TS*", "flip 7H", "as pips, and the others as random"):
        assert said in text
    result = cli(*arguments, "--json").json
    assert result["players"] == {"me": "pips", "opponents": "random"}
    assert read_position(result["position"]) == read_position(position)


def test_odds_of_one_deal(cli):
    result = cli("khrendiki", "odds", "--one-deal", "-n", 40, "--json")
    assert (result.status, result.json["deals"], result.json["match"]) == (0, 40, None)
    text = cli("khrendiki", "odds", "--one-deal", "-n", 40).out
    assert ("Wins the deal" in text, "the match" in text) == (True, False)


def test_exploit(cli):
    arguments = ["khrendiki", "exploit", "--deals", 100, "--decks", 50, "--seats", 4]
    arguments += ["--playouts", 50]
    result = cli(*arguments, "--json").json
    assert result["interval"][0] < 0.25 < result["interval"][1] < 0.5
    assert (result["given_away"]["deals"], result["given_away"]["playouts"]) == (2, 50)
    assert "25,0" in cli(*arguments, lang="ru").out


def test_odds(cli):
    result = cli("khrendiki", "odds", "--totals", "100,200,677", "-n", 500, "--json").json
    assert result["players"] == ["shrewd"] * 3
    assert [len(result[key]) for key in ("deal", "match")] == [3, 3]
    assert result["match"][2]["interval"][0] > 0.5
    assert "Шанс на партию" in cli("khrendiki", "odds", MIDDLE, "-n", 50, lang="ru").out


def test_a_time_limit_is_kept_and_owned_up_to(cli):
    result = cli("khrendiki", "odds", "--players", "mc:10000000", "--time-limit", 0.05, "--json")
    assert (result.status, result.json["complete"], result.json["matches"]) == (3, False, 0)


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_a_batch_its_report_and_the_replay_of_its_rows(cli, tmp_path, lang):
    options = ["--players", "greedy,pips,random", "--matches", "--rule", "mountain=auto"]
    batch = cli("khrendiki", "batch", "-n", 5, *options, "--keep-moves", "--name", "a", lang=lang)
    assert (batch.status, "1: pips" in batch.out) == (0, True)
    assert cli("runs", "report", "a", "-o", "a.html", lang=lang).status == 0
    assert (tmp_path / "a.html").read_text().count("<img") == 4
    cli("runs", "export", "a", "--format", "jsonl", "-o", "a.jsonl")
    row = json.loads((tmp_path / "a.jsonl").read_text().splitlines()[3])
    for source in (["a.jsonl", "--rule", "mountain=auto"], options):
        again = cli("khrendiki", "replay", *source, "--index", 3, "--json").json
        assert {key: again[key] for key in row} == row


def test_a_sweep_names_the_player_and_gives_the_advantage_of_acting_first(cli):
    options = ["--players", "shrewd,shrewd", "--vary", "draw=open-field,any-time", "--name", "a"]
    text = cli("khrendiki", "batch", "-n", 1000, *options).out
    header = next(line for line in text.splitlines() if "The first to act wins" in line)
    assert "shrewd" in header
    firsts = re.findall(r"(?m)^(?:open-field|any-time) .*?\) +(\d+)\.\d%", text)
    assert list(map(int, firsts)) == pytest.approx([42, 76], abs=6)
    cli("runs", "report", "a", "-o", "a.html")
    assert "The first to act wins" in Path("a.html").read_text()


def test_a_stopped_hint_or_odds_says_so_first():
    position = read_position(MIDDLE)
    advice, result = (
        hint(position, budget=Budget(nodes=100)),
        odds(position, budget=Budget(nodes=9)),
    )
    for document in (
        present_hint(advice),
        present_odds(result, Match.at(position.setup), ["Anna", "Boris"], one_deal=False),
    ):
        assert document[0] == CutShort("The search was stopped early.")
        assert document[1].rows


def test_a_batch_as_json(cli):
    arguments = ["khrendiki", "batch", "-n", 300, "--players", "mc:5,greedy", "--json"]
    alone, shared = (cli(*arguments, "--jobs", jobs).json for jobs in (1, 2))
    assert alone["games"] == 300
    assert alone["players"] == shared["players"]
    assert alone["players"][0].keys() >= {"name", "win_rate", "interval", "mean_score"}


def test_a_row_that_breaks_the_rules_is_refused(cli):
    row = cli("khrendiki", "replay", "--players", "greedy,greedy", "--json").json
    illegal = cli("khrendiki", "replay", json.dumps({**row, "actions": ["flip 1", "flip 1"]}))
    assert (illegal.status, "action 2 (flip 1): Cell 1 holds" in illegal.err) == (1, True)
    match = cli("khrendiki", "replay", "--players", "greedy,greedy", "--matches", "--json").json
    for sound, key in (row, "scores"), (row, "winners"), (match, "totals"), (match, "winners"):
        assert cli("khrendiki", "replay", json.dumps({**sound, key: [1, 2]})).status == 1
    assert cli("khrendiki", "replay", json.dumps({**row, "deck": [1]})).status == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "KH KH"], "more than once: KH"),
        (["score", "2H", "--deck", 36], "Not in the deck of 36"),
        (["hint", MIDDLE.replace("7H", "-")], "Cell 1 cannot be empty"),
        (["hint", MIDDLE, "--deck", 38, "--rule", "jokers=0"], "jokers=0"),
        (["hint", MIDDLE, "--totals", "1,2,3"], "2 seats"),
        (["hint", MIDDLE, "--rule", "mountan=5"], "Did you mean 'mountain'"),
        (["hint", MIDDLE.replace("? ?", "## ##")], "'##' is not a card"),
        (["odds", "field 7H 6D KS 9D 9C AH 8S QH 6S; me QS; Boris JC ## ##"], "'##' is not"),
        (["hint", MIDDLE + "; turn: flip 7H"], "Step 1"),
        (["hint", "field: ? ? ? ? ? ? ? ? ?"], "'me:'"),
        (["hint", MIDDLE, "--players", "pips,pips,pips"], "yours and the others"),
        (["odds", "--totals", "700,0"], "677"),
        (["odds", "--totals", "a,b"], "whole numbers"),
        (["odds", "-n", 0], "from 1"),
        (["batch", "-n", 1, "--players", "gredy,random"], "Did you mean 'greedy'"),
        (["batch", "-n", 1, "--players", "greedy"], "2 to 8"),
        (["batch", "-n", 1, "--players", "mc:0,greedy"], "mc:100"),
        (["batch", "-n", 1, "--deck", 20], "24 to 52"),
        (["play", "--players", "anna,greedy"], "capital letter"),
        (["sheet", "--players", "Anna,anna"], "Two players"),
        (["sheet", "--players", "999999999"], "2 to 8"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, cause):
    english, russian = (cli("khrendiki", *arguments, lang=lang) for lang in ("en", "ru"))
    assert (english.status, russian.status) == (2, 2)
    assert cause in english.err
    assert re.search("Ошибка: .*[а-я]", russian.err)


def test_rules(cli):
    assert "four-sevens=off|on" in cli("khrendiki", "rules").out
    assert "Начайники" in cli("khrendiki", "rules", lang="ru").out
