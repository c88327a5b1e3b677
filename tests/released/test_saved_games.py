"""`saved_games/` was written by released versions, and is never made again.

Between them, the games hold every table and every kind of event. `states.json` has what each table
printed as JSON on resuming its game, less estimates and PGN. The one later edit is the folder of
the player's file in `chess-play-own.txt`.
"""

import re
import shutil
from pathlib import Path

import pytest

from podarki.solvers.chess import read_pgn
from tests.released import pinned

GAMES = pinned.FOLDER / "saved_games"
STATES = pinned.read("saved_games/states.json")
# That version dropped the rolls before a corrected bank. Its file still holds them.
STATES["chess-referee-bank"]["rolls"][:0] = [{"action": move} for move in ("e2e4", "e7e5", "g1f3")]
BOT = b"def first(view, rng):\n    return view.legal_actions()[0]\n"


@pytest.mark.parametrize("name", STATES)
def test_a_saved_game_resumes_where_it_was_left(cli, name):
    shutil.copy(GAMES / f"{name}.txt", "game.txt")
    Path("bot.py").write_bytes(BOT)
    resume = (*name.split("-")[:2], "--resume", "game.txt", "--trust-players", "--json")
    result = cli(*resume)
    assert result.status == 0, result.err
    assert pinned.differences(STATES[name], result.json) == []
    if "\n> " in Path("game.txt").read_text(encoding="utf-8"):
        # A coach's JSON may be the same again three steps back; the table that it shows is not.
        shown = cli(*resume).err
        assert cli(*resume, stdin="undo 3").status == 0
        assert cli(*resume).err != shown
        assert pinned.differences(STATES[name], cli(*resume, stdin="redo 3").json) == []
        assert cli(*resume).err == shown


def test_a_pgn_with_every_command_is_read():
    text = (GAMES / "every-command.pgn").read_text(encoding="utf-8")
    commands = "dice buy sold bids overbid banks skip luck loss"
    assert set(re.findall(r"\[%(\w+)", text)) == set(commands.split())
    game = read_pgn(text)
    assert [(roll.dice, str(roll.action), roll.bids, roll.overbid) for roll in game.rolls] == [
        ((1, 2), "f2f3", (), None),
        ((1, 5), "e7e5", (), None),
        ((3, 3), "pass", (), None),
        ((1, 4), "g2g4", (2,), None),
        ((2, 4), "buy e5e4", (4,), 99),
        ((4, 1), "g2g4", (), None),
        ((3, 6), "buy d8h4", (), None),
    ]
    assert (game.white, game.result, game.start.rules.fine) == ("Аня", "0-1", 7)
    assert game.positions[-1].banks == (21, 9)
