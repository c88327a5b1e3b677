import json
import re

import pytest

from podarki.solvers.chess import Pgn, read_pgn

LANGUAGES = pytest.mark.parametrize("lang", ["en", "ru"])
BLUNDER = "1. e4 {[%dice 6,1]} f6 {[%dice 1,3]} 2. Qh5+ {[%dice 5,3]} a6 {[%dice 1,4]} "
BLUNDER += "3. Qxe8 {[%dice 5,2]} 1-0"


def test_moves(cli):
    position = ["--variant", "v2", "--fen", "8/8/8/K2pP2r/8/8/8/7k w - d6 0 1", "--banks", "3,0"]
    found = cli("chess", "moves", "--dice", "1,1", *position, "--rule", "fine=3", "--json").json
    assert found["moves"] == [{"uci": "e5e6", "length": 1, "bank": 3}]
    assert (found["for_sale"], found["may_pass"]) == ([{"uci": "e5e6", "price": 2}], False)
    assert found["rules"] == {"bank": "extends", "pass": "restricted", "fine": 3}
    assert "конь: Кa3(0)" in cli("шахматы", "ходы", "--dice", "2:3", lang="ru").out


def test_perft(cli):
    assert cli("chess", "perft", 4, "--json").json["nodes"] == 197742
    assert cli("chess", "perft", 4, "--variant", "v2").out == "197,281 sequences\n"
    stopped = cli("chess", "perft", 12, "--time-limit", 0, "--json")
    assert (stopped.status, stopped.json["nodes"]) == (3, None)


def test_analyse_ranks_every_action_with_its_limits(cli):
    line = ["chess", "analyse", "--variant", "v2", "--banks", "9,9", "--dice", "2,2", "--depth", 2]
    found = cli(*line, "--json").json
    wins = [action["win"] for action in found["actions"]]
    assert (len(wins), found["depth"]) == (4 + 1 + 20, 2)
    assert [found["win"], *wins[1:]] == sorted(wins, reverse=True)
    bought = next(action for action in found["actions"] if action["action"] == "buy e2e4")
    assert (bought["price"], {"buyer_limit", "opponent_limit"} < set(bought)) == (3, True)
    assert cli(*line, "--json", lang="ru").json == found
    assert "Предел соперника" in cli(*line, lang="ru").out


def test_analyse_says_when_the_depth_is_not_reached(cli):
    result = cli("chess", "analyse", "--depth", 12, "--time-limit", 0.05, "--json")
    assert (result.status, len(result.json["rolls"])) == (3, 21)
    assert 2 <= result.json["depth"] < 12
    assert cli("chess", "analyse", "--time", 0).status == 0


@LANGUAGES
def test_odds(cli, lang):
    line = ["chess", "odds", "--fen", "4k3/3P4/8/8/8/8/8/r3K3 w", "--banks", "8,0", "-n", 200]
    found = cli(*line, "--json", lang=lang).json
    assert sum(found[key] for key in ("white", "black", "draw", "unfinished")) == pytest.approx(1)
    assert (found["king_risk"], found["games"]) == (11 / 36, 200)
    assert found["interval"][0] < found["score"] < found["interval"][1]
    assert "11/36" in cli(*line, lang=lang).out


def test_odds_names_a_dead_draw(cli):
    line = ["chess", "odds", "--fen", "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w", "-n", 2, "--variant"]
    assert ["dead draw" in cli(*line, variant).out for variant in ("v1", "v2")] == [False, True]


def test_odds_keeps_its_time_limit(cli):
    result = cli("chess", "odds", "--players", "engine:6,engine:6", "--time-limit", 0, "--json")
    assert (result.status, result.json["games"], result.json["interval"]) == (3, 0, [0, 1])
    assert {result.json[key] for key in ("score", "plain_score", "white", "black", "draw")} == {
        None
    }


@LANGUAGES
def test_analyse_gives_its_error_and_its_main_line(cli, lang):
    line = ["chess", "analyse", "--dice", "6,1", "--depth", 2]
    found = cli(*line, "--json").json
    assert 0 < found["error"] < 0.1
    assert [answer["side"] for answer in found["line"]] == ["black"] * 21
    ways = re.findall(r"(\d+)/36", cli(*line, lang=lang).out)
    assert sum(map(int, ways)) == 36


@LANGUAGES
def test_a_batch_plays_each_position_of_a_file_from_both_sides(cli, tmp_path, lang):
    fens = ["4k3/8/8/8/8/8/8/3QK3 w - - 0 1", "4k3/7p/8/8/8/8/8/4K3 b - - 0 1"]
    (tmp_path / "starts").write_text(f"# two\n{fens[0]} banks 4,1\n\n{fens[1]}\n")
    line = ["chess", "batch", "-n", 5, "--players", "greedy,random", "--positions", "starts"]
    assert cli(*line, "--banks", "0,2", "--keep-moves", "--name", "a", lang=lang).status == 0
    (tmp_path / "starts").write_text(f"{fens[0]}\n4k3/8/8/8/8/8/8/8 w\n")
    refused = cli(*line, lang=lang)
    assert (refused.status, " 2 " in refused.err) == (2, True)
    rows = [json.loads(row) for row in cli("runs", "export", "a").out.splitlines()]
    expected = [(fens[0], [4, 1])] * 2 + [(fens[1], [0, 2])] * 2 + [(fens[0], [4, 1])]
    assert [(row["fen"], row["banks"]) for row in rows] == expected
    games = list(Pgn(cli("runs", "export", "a", "--format", "pgn").out))
    assert [game.positions[-1].fen for game in games] == [row["end_fen"] for row in rows]


@LANGUAGES
def test_a_review_totals_all_the_games_of_a_file(cli, lang):
    tags = '[White "{}"] [Black "{}"]\n\n'
    games = [
        tags.format("A", "B") + BLUNDER,
        "1. e5 {[%dice 1,1]} *",
        tags.format("B", "A") + BLUNDER,
    ]
    one, text = cli("chess", "review", BLUNDER, "--json").json, "\n\n".join(games)
    result = cli("chess", "review", "-", "--all", "--json", stdin=text, lang=lang)
    assert (result.status, result.json["damaged"]) == (2, [2])
    assert [game["game"] for game in result.json["games"]] == [1, 3]
    for totals in result.json["players"]:
        assert (totals["games"], totals["score"], totals["rolls"]) == (2, 1, 5)
        assert totals["luck"] == pytest.approx(one["white"]["luck"] + one["black"]["luck"])
        assert totals["loss"] == pytest.approx(one["white"]["loss"] + one["black"]["loss"])
    assert "B – A" in cli("chess", "review", "-", "--all", stdin=text, lang=lang).out


@LANGUAGES
def test_a_time_limit_ends_the_reading_of_a_very_long_game(cli, lang):
    """Its last move is illegal, so a reader that came to it would answer with status 1."""
    pgn = "-- {[%dice 6,6]} " * 1500 + "e5 {[%dice 6,6]}"
    line = ["chess", "review", "-", "--time-limit", 0, "--json"]
    one, every = (cli(*line, *more, stdin=pgn, lang=lang) for more in ([], ["--all"]))
    assert (one.status, one.json["error"]["code"], one.json["complete"]) == (
        3,
        "pgn-stopped",
        False,
    )
    assert (every.status, every.json["damaged"], every.json["complete"]) == (3, [], False)


def test_a_review_shows_overbids_and_the_fine_that_was_paid(cli):
    pgn = '[Stochastic "v2"] [Banks "20,6"] e4 {[%dice 2,3] [%buy] [%overbid 21]}'
    assert "[overbid 21], Black fined 6" in cli("chess", "review", pgn, "--depth", 1).out


def test_a_review_puts_a_score_past_its_ends_in_words(cli):
    """White lets the king go on one lucky roll after another, and resigns."""
    pgn = '[FEN "4k3/8/8/8/8/8/7P/K3R3 w"] [Banks "9,0"]' + " Kb1 {[%dice 4,6]} -- {[%dice 2,3]}"
    pgn += " Ka1 {[%dice 4,6]} -- {[%dice 2,3]} Kb1 {[%dice 4,6]} -- {[%dice 2,3]}" * 3 + " 0-1"
    assert cli("chess", "review", pgn, "--json").json["adjusted_score"] < 0
    assert "Black earned the whole game" in cli("chess", "review", pgn).out


@LANGUAGES
def test_a_batch_is_shown_exported_and_reported(cli, tmp_path, lang):
    line = ["chess", "batch", "-n", 10, "--players", "engine:1,greedy", "--variant", "v2"]
    found = cli(*line, "--player-banks", "0,30", "--keep-moves", "--name", "a", "--json").json
    assert sum(found[key] for key in ("wins", "losses", "draws", "unfinished")) == 10
    assert cli("runs", "show", "a", "--json").json == found
    assert "engine:1" in cli("runs", "show", "a", lang=lang).out
    rows = [json.loads(row) for row in cli("runs", "export", "a").out.splitlines()]
    games = list(Pgn(cli("runs", "export", "a", "--format", "pgn").out))
    assert [game.result for game in games] == [row["result"] for row in rows]
    assert [game.start.banks for game in games[:2]] == [(0, 30), (30, 0)]
    for name in ("a.csv", "a.parquet"):
        assert cli("runs", "export", "a", "-o", name).status == 0
    assert cli("runs", "report", "a", "-o", "a.html", lang=lang).status == 0
    assert ("Эло" if lang == "ru" else "Elo") in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_pgn_needs_the_moves(cli):
    cli("chess", "batch", "-n", 2, "--players", "random,random", "--name", "a")
    result = cli("runs", "export", "a", "--format", "pgn")
    assert (result.status, "--keep-moves" in result.err) == (2, True)


@LANGUAGES
def test_review(cli, tmp_path, lang):
    found = cli("chess", "review", "-", "--json", "--pgn", "out.pgn", stdin=BLUNDER, lang=lang).json
    assert (found["rolls"][3]["mark"], found["rolls"][3]["best"]) == ("??", "g7g6")
    assert found["adjusted_score"] == pytest.approx(
        1 - found["white"]["luck"] + found["black"]["luck"]
    )
    assert read_pgn((tmp_path / "out.pgn").read_bytes()) == read_pgn(BLUNDER)
    assert ": g6" in cli("chess", "review", "out.pgn", lang=lang).out


@pytest.mark.parametrize(
    ("line", "status", "named"),
    [
        (["moves", "--dice", "7,1"], 2, "7,1"),
        (["moves", "--dice", "1,1", "--banks", "-1,0"], 2, "-1,0"),
        (["perft", "1", "--fen", "4k3/8/8/8/8/8/8/4K2P w"], 2, "h1"),
        (["perft", "99"], 2, "20"),
        (["analyse", "--depth", "0"], 2, "40"),
        (["analyse", "--depth", "2", "--time", "1"], 2, "--time"),
        (["odds", "--players", "gredy,random"], 2, "greedy"),
        (["odds", "-n", "0"], 2, "1"),
        (["batch", "-n", "1", "--players", "random"], 2, "random"),
        (["review", "missing.pgn"], 2, "missing.pgn"),
        (["review", ""], 2, ""),
        (["review", BLUNDER, "--game", "2"], 2, "2"),
        (["review", BLUNDER.replace("1,3", "2,3")], 1, "f7f6"),
    ],
)
@LANGUAGES
def test_bad_input_is_named(cli, line, status, named, lang):
    result = cli("chess", *line, lang=lang)
    assert (result.status, result.out) == (status, "")
    assert named in result.err
    assert "chess-" not in result.err


def test_a_plain_terminal_gets_letters(cli):
    assert (
        "R N B Q K B N R" in cli("chess", "moves", "--dice", "2,3", lang="ru", encoding="ascii").out
    )


def test_a_mated_side_may_not_pass(cli):
    mate = "--variant", "v2", "--fen", "R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1"
    found = cli("chess", "moves", "--dice", "1,1", *mate, "--json").json
    assert (found["ending"], found["moves"], found["may_pass"]) == ("checkmate", [], False)


def test_a_stopped_analysis_says_so_first(cli):
    line = ["chess", "analyse", "--depth", 9, "--time-limit", 0]
    assert cli(*line).out.startswith("Stopped early: these figures are from depth")
    assert next(iter(cli(*line, "--json").json.items())) == ("complete", False)


def test_a_book_may_have_as_many_positions_as_it_promises(cli, tmp_path):
    line = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3; v=-35\n"
    (tmp_path / "book.epd").write_text(10_000 * line)
    batch = ["chess", "batch", "-n", 2, "--players", "random,random", "--jobs", 1]
    assert "10,000" in cli(*batch, "--positions", "book.epd").out


def test_a_sweep_names_the_player_and_gives_whites_score(cli):
    batch = ["chess", "batch", "-n", 20, "--players", "greedy,random", "--jobs", 1]
    lines = cli(*batch, "--vary", "pass=restricted,free").out.splitlines()
    assert any("greedy" in line and "White's score" in line for line in lines)
