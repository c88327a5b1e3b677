import pytest

from podarki.cli.khrest import sessions
from podarki.cli.khrest.faces import SolveFace
from podarki.cli.searching import Limits
from podarki.cli.table.sitting import Sitting
from podarki.solvers import khrest
from podarki.solvers.cards import card_names
from tests.solvers.khrest.positions import deal

# Deal 1 of 8 cards is KD KC AD KH KS AS AH AC.
SMALL = ("khrest", "play", "--deck", 8)
GAMES = {
    "en": ("help\nKD-E\nnorht\nw\nundo\ns\nAD-E KH-N\nw\nw\nn\ns\nquit\n", "Won in 8 moves!"),
    "ru": (
        "помощь\nКб-восток\nс\nз\nотмена\nю\nтуз бубей на восток\nсевер\nз\nз\nсевер\nюг\nвыход\n",
        "Сложилось за 8 ходов!",
    ),
}


@pytest.mark.parametrize("lang", GAMES)
def test_a_whole_game_with_a_slip_and_an_undo(cli, lang):
    script, ending = GAMES[lang]
    result = cli(*SMALL, "--keep-going", stdin=script, lang=lang)
    assert result.status == 0
    assert ending in result.out


def test_a_full_deck_in_two_sittings(cli):
    moves = cli("khrest", "solve", "--deal", 4, "--rule", "aces=wild", "--json").json["moves"]
    cli("khrest", "play", "--deal", 4, "--rule", "aces=wild", stdin="\n".join(moves[:50]))
    game = cli("khrest", "play", "--resume", "--json", stdin=" ".join(moves[50:])).json
    assert (game["won"], game["moves"], game["rules"]["aces"]) == (True, moves, "wild")


@pytest.mark.parametrize(
    ("script", "moves"),
    [
        ("e\ne c", "KD-E KD-C"),
        ("e\ne n", "KD-E KD-C KD-N"),
        ("e\nKD-N", "KD-E KD-C KD-N"),
        ("e\ne n\nundo", "KD-E"),
        ("KD-E KC-S AD-S KH-S", ""),
        ("n c", ""),
    ],
)
def test_short_forms_and_lines_that_fail_whole(cli, script, moves):
    assert cli(*SMALL, "--json", "--keep-going", stdin=script).json["moves"] == moves.split()


def test_a_slip_is_explained_without_a_line_number(cli):
    assert "\n'KD' needs a place" in cli(*SMALL, stdin="KD").out


def test_no_face_down_card_is_shown(cli, tmp_path):
    script = "e\nmoves\nhistory\nposition\nshow\n"
    result = cli("khrest", "play", "--json", "--html", "game.html", stdin=script)
    shown = result.out + result.err.replace(str(tmp_path), "")
    page_data = (tmp_path / "game.html").read_text().split("const data")[1].split("const rank")[0]
    assert "9H-N  9H-S  9H-W" in shown
    assert "9H" in page_data
    hidden = card_names(khrest.numbered_deal(1)[2:])
    assert [card for card in hidden if card in shown + page_data] == []


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_position_can_be_typed_back(cli, lang):
    lines = cli("khrest", "play", stdin="e\nn\nposition", lang=lang).out.splitlines()
    seen = khrest.read_seen("\n".join(lines[-6:]))
    assert [card_names(pile) for pile in seen.piles] == [["9H"], ["JD"], [], [], ["JC"]]


def test_a_dead_end_is_told(cli):
    game = ("khrest", "play", "--deck", "A2:HD", "--rule", "sides=2", "2H AH 2D AD")
    assert "Stuck" not in cli(*game, stdin="n").out
    assert "Stuck" in cli(*game, stdin="n\ne").out


def test_a_solution_found_in_haste_says_so_on_the_page_and_when_resumed(monkeypatch):
    monkeypatch.setattr(sessions, "SEARCH_LIMITS", Limits(seconds=0))
    settings = {**sessions.play_settings(deal(2, 8), 2), "solving": True}
    sitting = Sitting.new(sessions.KhrestSession, settings)
    sitting.play("solve")
    resumed = SolveFace(Sitting(sessions.KhrestSession, sitting.game))
    assert resumed.session.is_over()
    assert [block["kind"] for block in resumed.view()["verdict"]] == ["CutShort"]
    assert "stopped early" in resumed.replay()
