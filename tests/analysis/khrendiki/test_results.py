from podarki.analysis.khrendiki import results
from podarki.solvers.khrendiki import Deal, Setup, hint, read_action, shuffled_deck


def test_a_false_forecast_is_found_out(monkeypatch):
    monkeypatch.setattr(results, "_ENDINGS", {"shrewd": 20})
    monkeypatch.setattr(results, "_forecasts", lambda deal, seed: {"odds": [0.85, 0.85]})
    (row,) = results.misses_by_tenth(Setup(), 5, seed=1)
    assert (row["tenth"], row["forecasts"]) == (8, 10)
    assert round(row["miss of shrewd"].value, 9) == -0.35


def test_a_rare_tenth_gets_as_many_positions_as_a_common_one(monkeypatch):
    monkeypatch.setattr(results, "_PLAYED_BY", "shrewd")
    monkeypatch.setattr(results, "_TENTHS", 2)
    deals = results._stratified_positions(Setup(4), 20, seed=1)
    chances = [hint(deal.position(), simulations=200).actions[0].win.value for deal in deals]
    assert len(chances) == 20
    assert 7 <= sum(chance > 0.5 for chance in chances) <= 13


def test_a_deal_is_finished_from_the_true_hands(monkeypatch):
    monkeypatch.setattr(results, "_ENDINGS", {"passive": 200})
    setup = Setup.parse(2, 24, ["draw=any-time"])
    deal = Deal(setup, shuffled_deck(setup)).play(*[read_action("draw")] * 15)
    assert (deal.scores, deal.seat) == ((59, 53), 1)
    assert results._outcomes(deal, "passive", seed=1).tolist() == [0, 1]
