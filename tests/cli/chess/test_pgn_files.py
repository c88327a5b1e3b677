"""A review and a table keep all that a PGN file holds."""

import io
from pathlib import Path

import chess.pgn
import pytest

from podarki.solvers.chess import Pgn, write_pgn

FIRST = '[Event "Дача"]\n[White "Вера"]\n\n1. c4 {[%dice 1,2]}   ; odd  spacing\n0-1\n'
SECOND = """[Event "Club"]
[White "Gleb"]
[Annotator "Vera"]
[WhiteElo "1500"]
[FEN "4k3/8/8/8/8/8/P7/4K1N1 w - - 4 31"]

{Adjourned here.} 31. Кf3!? ± {[%clk 0:09:58] [%dice 2,3] too slow} (31. a4 {or} (31. a3) Kd7 $2)
Kd7 {[%dice 6,1]} ; the only move
1:0 {On time.}
"""


def review(cli, source, output, number=2):
    result = cli("chess", "review", source, "--game", number, "--depth", 1, "--pgn", output)
    assert result.status == 0, result.err
    return Path(output).read_text(encoding="utf-8")


def said(node):
    """python-chess 1 joins a move's comments, and 2 lists them."""
    return " ".join(node.comments) if hasattr(node, "comments") else node.comment


def test_a_review_keeps_every_game_tag_comment_and_variation(cli):
    Path("in.pgn").write_bytes(f"{FIRST}\n{SECOND}\n{FIRST}".encode("cp1251"))
    text = review(cli, "in.pgn", "out.pgn")
    assert text.startswith(FIRST)
    assert text.endswith(FIRST)
    assert list(Pgn(text)) == list(Pgn(Path("in.pgn").read_bytes()))
    game = chess.pgn.read_game(io.StringIO(text.removeprefix(FIRST)))
    assert (game.errors, said(game)) == ([], "Adjourned here.")
    kept = chess.pgn.read_headers(io.StringIO(SECOND))
    assert dict(game.headers).items() >= {**kept, "Result": "1-0"}.items()
    played, *others = game.variations
    assert (played.san(), played.nags, played.clock()) == ("Nf3", {5, 16}, 598)
    assert all(words in said(played) for words in ("[%luck", "too slow"))
    assert said(played.next()).endswith("the only move On time.")
    assert [(other.san(), said(other)) for other in others] == [("a4", "or"), ("a3", "")]
    assert "31... Kd7" in text
    assert review(cli, "out.pgn", "again.pgn") == text


def test_a_damaged_first_game_points_to_the_others(cli):
    Path("in.pgn").write_text(f"1. e4 {{[%dice\n\n{SECOND}", encoding="utf-8")
    result = cli("chess", "review", "in.pgn")
    assert (result.status, "--game N" in result.err) == (2, True)
    assert review(cli, "in.pgn", "out.pgn").startswith("1. e4 {[%dice\n")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16"])
@pytest.mark.parametrize("name", ["Юля", "Zoë"])
def test_a_table_adds_its_game(cli, encoding, name):
    before = FIRST.rstrip().replace("\n", "\r\n").encode(encoding)
    Path("club.pgn").write_bytes(before)
    for _ in range(2):
        line = ("chess", "referee", "--pgn", "club.pgn", "--names", f"{name},B")
        assert cli(*line, stdin="6 1 e4\npgn club.pgn\n6 1 e5").status == 0
    after = Path("club.pgn").read_bytes()
    assert after.startswith(before)
    games = [(game.white, len(game.rolls)) for game in Pgn(after)]
    assert games == [("Вера", 1), (name, 2), (name, 2)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16"])
def test_a_resumed_table_replaces_its_earlier_part(cli, encoding):
    club = Path("club.pgn")
    club.write_bytes(FIRST.replace("\n", "\r\n").encode(encoding))

    def sit(lines, *options):
        assert cli("chess", "referee", *options, stdin=lines).status == 0
        return [[roll.played.uci[2:] for roll in game.rolls] for game in Pgn(club.read_bytes())]

    names, again = ("--names", "Юля,Глеб"), ("--resume", "ours", "--pgn", club)
    sit("6 1 e4", *names, "--save", "ours", "--pgn", club)
    sit("6 1 d4", *names, "--pgn", club)
    assert sit("6 1 e5", *again) == [["c4"], ["e4", "e5"], ["d4"]]
    sit("6 1 a3", "--resume", "ours")
    assert sit("undo 2\n6 1 h6\nresign", *again) == [["c4"], ["e4", "h6"], ["d4"]]
    finished = club.read_bytes()
    sit("", *again)
    assert club.read_bytes() == finished


def sit(cli, *games):
    for moves in games:
        assert cli("chess", "referee", "--pgn", "club.pgn", stdin=moves).status == 0


def first_moves():
    return [game.rolls[0].played.uci for game in Pgn(Path("club.pgn").read_bytes())]


def test_a_review_of_the_latest_game_keeps_the_clubs_others(cli):
    sit(cli, "6 1 e4", "6 1 d4", "6 1 c4")
    others = Path("club.pgn").read_bytes().rpartition(b"[Event")[0]
    for _ in range(2):
        assert cli("chess", "review", "--depth", 1, "--pgn", "club.pgn").status == 0
        assert first_moves() == ["e2e4", "d2d4", "c2c4"]
        assert Path("club.pgn").read_bytes().startswith(others)
        assert Path("club.pgn").read_text().count("[%luck") == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251", "utf-16"])
def test_a_review_of_another_file_is_added_once(cli, encoding):
    Path("club.pgn").write_bytes(FIRST.encode(encoding))
    for source in ("1. e4 {[%dice 6,1]}", FIRST, "1. e4 {[%dice 6,1]}"):
        assert cli("chess", "review", source, "--depth", 1, "--pgn", "club.pgn").status == 0
        assert first_moves() == ["c2c4", "e2e4"]
    assert next(iter(Pgn(Path("club.pgn").read_bytes()))).white == "Вера"


def test_a_stopped_review_says_so_first_in_every_output(cli):
    game = "1. e4 {[%dice 6,1]} f6 {[%dice 1,3]} 2. Qh5+ {[%dice 5,3]} a6 {[%dice 1,4]}"
    line = ["chess", "review", game, "--depth", 9, "--time-limit", 0]
    result = cli(*line, "--pgn", "out.pgn", "--html", "out.html")
    assert (result.status, result.out.startswith("Stopped early")) == (3, True)
    assert "Lost by mistakes" not in result.out
    assert next(iter(cli(*line, "--json").json.items())) == ("complete", False)
    assert "Stopped early" in Path("out.html").read_text("utf-8").partition('id="board"')[0]
    assert "\n\n{[%stopped] Stopped early" in Path("out.pgn").read_text()
    cli("chess", "review", game, "--depth", 1, "--pgn", "out.pgn")
    assert "Stopped" not in Path("out.pgn").read_text()


def test_two_results_get_a_notice(cli):
    game = '[Result "1-0"]\n\n1. e4 {[%dice 6,1]} 0-1'
    for more in ([], ["--all"]):
        result = cli("chess", "review", game, "--depth", 1, *more)
        assert (result.status, "says 1-0, but the moves end with 0-1" in result.err) == (0, True)


def test_a_pgn_of_the_first_format_opens_whole():
    data = (Path(__file__).parent / "released" / "club.pgn").read_bytes()
    games = list(Pgn(data))
    assert [(game.white, game.result) for game in games] == [("Аня", "0-1"), ("Anna", "*")]
    assert "\n".join(map(write_pgn, games)).encode() == data
