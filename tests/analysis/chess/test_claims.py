from podarki.analysis import runner
from podarki.analysis.chess.sampling import ENDLESS, Blockades
from podarki.solvers.budget import Budget
from podarki.solvers.chess import Match, Pairing, Position, blockade

GAMES = range(30)
BLOCKADES = Blockades(Pairing(Position.from_fen(variant="v2"), ("engine:1", "engine:1")), seed=5)


def test_each_row_is_a_check_of_its_own_game():
    records = list(BLOCKADES.records(GAMES, BLOCKADES.play(GAMES, Budget())))
    match = Match(BLOCKADES.pairing, 5)
    for record in records:
        checks = {
            (at.banks[1 - at.side], min(blockade(at).cost() or ENDLESS, ENDLESS))
            for at in match.game(record["index"]).positions[:-1]
            if at.in_check() and at.for_sale()
        }
        assert (record["bank"], record["raises"]) in (checks or {(None, None)})
        assert list(record) == list(BLOCKADES.columns())
    found = [record for record in records if record["bank"] is not None]
    counts = runner.run(BLOCKADES, len(GAMES), jobs=2).counts
    assert 10 < counts["checks"] == len(found)
    assert counts["even-chance"] == sum(each["even-chance"] > each["bank"] for each in found)
