from pathlib import Path

import pytest

from podarki.cli.chess.session import ChessSession
from podarki.cli.table.saves import parse
from podarki.solvers.chess import Seat, read_pgn
from podarki.solvers.chess.notation import write_san
from podarki.solvers.chess.rules import RUSSIAN_LETTERS

# An offer refused, one accepted, a mistake, an undo, a double, a fine, and a mate bought.
REFEREED = {
    "en": """1 2 f3
offer 3
refuse
1,5
e9
Nf6
e6
undo
e5
3 3 pass
dice 1 4 g4
offer 2
accept
2 4
buy e4
4
bid 99
4 1
g4
3:6
hint
buy Qh4
yield
""",
    "ru": """1 2 f3
предложить 3
отказать
1,5
е9
Кf6
е6
отмена
е5
3 3
пас
кубики 1 4 g4
предложить 2
принять
2 4
купить е4
4
ставка 99
4 1
g4
3:6
совет
купить Фh4
уступить
""",
}
V2 = ["--variant", "v2", "--banks", "20,20"]


@pytest.mark.parametrize(
    ("lang", "ending"), [("en", "Checkmate. Black (Bob) wins."), ("ru", "Мат. Чёрные")]
)
def test_a_whole_refereed_game(cli, tmp_path, lang, ending):
    line = ["chess", "referee", "--keep-going", *V2, "--pgn", "game.pgn", "--names", "Аня,Bob"]
    result = cli(*line, stdin=REFEREED[lang], lang=lang)
    game = read_pgn((tmp_path / "game.pgn").read_bytes())
    assert ending in result.out
    assert [(str(roll.action), roll.bids, roll.overbid) for roll in game.rolls] == [
        ("f2f3", (), None),
        ("e7e5", (), None),
        ("pass", (), None),
        ("g2g4", (2,), None),
        ("buy e5e4", (4,), 99),
        ("g2g4", (), None),
        ("buy d8h4", (), None),
    ]
    assert (game.white, game.result, game.positions[-1].banks) == ("Аня", "0-1", (21, 6))


def test_a_game_is_resumed_in_the_middle_of_an_auction(cli):
    cli("chess", "referee", *V2, "--save", "game.txt", stdin="3 4 buy e4\n13")
    found = cli("chess", "referee", "--resume", "game.txt", "--json", stdin="14\nyield").json
    assert (found["banks"], found["rolls"][0]["bids"]) == ([6, 34], [13, 14])


def test_mistakes_cost_nothing(cli):
    typed = "e4\n7 1\n6 1 e5\nbid 3\nyield\noffer 2\n6 1\n6 1\npass\nbuy\nKe2\nhelp\nresign x"
    found = cli("chess", "referee", *V2, "--json", "--keep-going", stdin=typed).json
    assert (found["phase"], found["rolls"], found["banks"]) == ("action", [], [20, 20])


def test_undo_brings_the_same_dice_back(cli):
    first = cli("chess", "referee", "--json", "--keep-going", stdin="roll\nroll").json
    assert (
        cli("chess", "referee", "--json", "--keep-going", stdin="roll\nundo\nroll\nroll").json[
            "pgn"
        ]
        == first["pgn"]
    )


def next_line(saved, lang):
    """What `engine:2` would type for the person, in the saved game."""
    path = Path(saved["saved"])
    game = parse(path.read_text("utf-8"), path)
    table = ChessSession(game.settings)
    for event in (event for step in game.steps for event in step):
        table.apply(event)
    referee = table.referee
    position, current = referee.position, referee.current
    seat, russian = Seat("engine:2", position), lang == "ru"
    if referee.phase == "auction":
        return str(seat.bid(current, referee.standing) or ("уступить" if russian else "yield"))
    if referee.phase == "offer":
        return "отказать" if russian else "refuse"
    move, buys = seat.announce(current.dice)
    if move is None:
        return "пас" if russian else "pass"
    san = write_san(position, move).translate(str.maketrans(RUSSIAN_LETTERS if russian else {}))
    return ("купить " if russian else "buy ") * buys + san


@pytest.mark.parametrize(
    ("lang", "variant"), [("en", "v1"), ("ru", "v1"), ("en", "v2"), ("ru", "v2")]
)
def test_a_whole_game_against_the_engine(cli, lang, variant):
    line = ["chess", "play", "--variant", variant, "--players", "engine:1,human", "--json"]
    state, script = cli(*line).json, []
    while state["phase"] != "over":
        script.append(next_line(state, lang))
        state = cli("chess", "play", "--resume", state["saved"], "--json", stdin=script[-1]).json
        assert len(script) < 300
    at_once = cli(*line, stdin="\n".join(["hint", *script]), lang=lang)
    assert at_once.json["pgn"] == state["pgn"]
    assert read_pgn(state["pgn"]).result == state["result"] != "*"
    assert ("выигрывают" if lang == "ru" else "wins") in at_once.err


def test_offers_pass_between_a_person_and_the_engine(cli):
    line = ["chess", "play", "--variant", "v2", "--own-dice", "--json", "--keep-going"]
    position = ["--fen", "4k3/pppp4/8/3q4/4P3/8/PPP5/4K3 w", "--banks", "10,60"]
    result = cli(*line, *position, stdin="1 2 exd5\nrefuse\noffer 1")
    assert "Black (Master) offers" in result.err
    assert "not for one's own" in result.err
    assert result.json["rolls"] == [{"dice": [1, 2], "action": "e4d5", "bids": []}]
    result = cli(*line, "--players", "engine:2,human", "--banks", "0,90", stdin="1 2\noffer 80")
    assert (result.json["rolls"][0]["bids"], result.json["banks"]) == ([80], [80, 10])


def test_resigning_and_draws(cli):
    assert (
        cli("chess", "play", "--json", "--keep-going", stdin="draw\nresign").json["result"] == "0-1"
    )
    assert cli("chess", "referee", "--json", stdin="resign black").json["result"] == "1-0"
    assert cli("chess", "referee", "--json", stdin="ничья").json["result"] == "1/2-1/2"


def test_the_pgn_verb_spares_other_files(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    cli("chess", "referee", "--keep-going", stdin="6 1 e4\npgn notes.txt\npgn game.pgn")
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert len(read_pgn((tmp_path / "game.pgn").read_bytes()).rolls) == 1


def test_a_corrected_bank_keeps_every_roll(cli):
    script = "6 1 e4\n1 4 e5\n2 6 Nf3\n1 3 d6\ncorrect white 3\n1 5 d4\nhistory"
    result = cli("chess", "referee", "--pgn", "game.pgn", stdin=script)
    assert "4. 1:3 Black plays d6. White: the bank is corrected to 3.\n5. 1:5" in result.out
    game = read_pgn(Path("game.pgn").read_bytes())
    assert [at.banks[0] for at in game.positions] == [0, 4, 4, 7, 3, 6]
    for source in ([], ["game.pgn"]):
        rolls = cli("chess", "review", *source, "--depth", 1, "--json").json["rolls"]
        assert [roll.get("corrected") for roll in rolls] == [None, None, None, [3, 4], None]


@pytest.mark.parametrize(
    ("script", "bank"), [("6 1\ncorrect white 10\ne4", 14), ("6 1\ne4\ncorrect white 10", 10)]
)
def test_a_corrected_move_stays_on_its_side_of_a_corrected_bank(cli, script, bank):
    found = cli("chess", "referee", "--json", stdin=f"{script}\ncorrect 1 6 1 d4").json
    assert (found["rolls"][0]["action"], found["banks"]) == ("d2d4", [bank, 0])


def test_the_banker_announces_the_fine_that_he_takes(cli):
    result = cli("chess", "referee", "--variant", "v2", "--banks", "20,8", stdin="3 4 buy e4\n99")
    assert "the fine is 8." in result.out


def test_the_corrections_of_an_older_saved_game_keep_their_meaning(cli):
    """Its record began anew at the fifth roll, which the next correction calls the first."""
    Path("game.txt").write_bytes((Path(__file__).parent / "released/corrected.txt").read_bytes())
    found = cli("chess", "referee", "--resume", "game.txt", "--json").json
    assert found["banks"] == [10, 20]
    actions = [roll["action"] for roll in found["rolls"]]
    assert actions == ["e2e4", "e7e5", "g1f3", "d7d6", "d2d3", "h7h6", "a2a3"]


def test_an_older_saved_game_is_saved_in_todays_form(cli):
    old = (Path(__file__).parent / "released/corrected.txt").read_text("utf-8")
    Path("game.txt").write_text(old + "# undone > correct bank white 30\n")
    resume = "chess", "referee", "--resume", "game.txt", "--json"
    assert cli(*resume).json["banks"] == [10, 20]
    assert "correct" not in Path("game.txt").read_text()
    assert cli(*resume, stdin="redo").json["banks"] == [30, 20]


@pytest.mark.parametrize("line", ["correct roll 9 1 1", "correct bank red 1", "correct"])
def test_a_damaged_older_correction_is_named(cli, line):
    old = (Path(__file__).parent / "released/corrected.txt").read_text("utf-8")
    Path("game.txt").write_text(f"{old}> {line}\n> correct bank white 1\n")
    error = cli("chess", "referee", "--resume", "game.txt", "--json").json["error"]
    assert (error["code"], error["line"], error["text"]) == ("save-damaged", 22, line)


def test_the_houses_prices_and_doubles_hold_at_a_resumed_table(cli):
    house = ["--variant", "v2", "--banks", "20,0", "--rule", "price=250", "--rule", "дубли=нет"]
    assert "price of 8" in cli("chess", "referee", *house, stdin="2 2 buy e4").out
    found = cli("chess", "referee", "--resume", "--json", stdin="yield").json
    assert (found["banks"], found["fen"].split()[1]) == ([12, 0], "b")
