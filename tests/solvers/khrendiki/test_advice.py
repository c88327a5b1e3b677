import numpy as np
import pytest
from hypothesis import assume, given, settings

from podarki.solvers.budget import Budget
from podarki.solvers.kernels.jit import jit
from podarki.solvers.khrendiki import (
    Deal,
    Match,
    Rules,
    Setup,
    decide,
    hint,
    odds,
    read_position,
    shuffled_deck,
    steps,
)
from podarki.solvers.khrendiki.advice import alike_actions, quick_match_chances
from podarki.solvers.khrendiki.rollouts import OptionRollouts, truncated_rollouts
from podarki.solvers.khrendiki.rules import DRAW
from podarki.solvers.khrendiki.search import context_for
from podarki.solvers.khrendiki.shrewd import network_action, playout_action
from podarki.solvers.khrendiki.simple_players import SHREWD
from podarki.solvers.records import InvalidError
from tests.oracles import khrendiki as oracle
from tests.solvers.khrendiki.tables import ENDGAME, MIDDLE, oracle_of, random_walk, seeds, setups


def test_the_endgame_is_solved():
    advice = hint(read_position(ENDGAME))
    rows = {
        str(row.action): (row.win.interval, row.score, row.rival_score) for row in advice.actions
    }
    assert (str(advice.best), advice.exact, advice.too_close) == ("beat 4 QC", True, ())
    assert rows["beat 4 QC"] == ((1, 1), 142, 123)
    assert rows["beat 4 7D"] == ((0, 0), 150, 283)


@settings(max_examples=25)
@given(seeds)
def test_endgames_agree_with_plain_minimax(seed):
    walk = random_walk(Setup(2, 24 + 2 * (seed % 2)), seed)
    deal = next((deal for deal in walk if not deal.stock and "?" not in deal.field), None)
    assume(deal is not None and not deal.over)
    twin = oracle_of(deal)
    for row in hint(deal.position()).actions[:4]:
        lead = oracle.best_lead(twin.after(str(row.action)), deal.seat)
        assert row.score - row.rival_score == lead
        assert row.win.value == (1 if lead > 0 else 0.5 if lead == 0 else 0)


@settings(max_examples=12)
@given(setups, seeds)
def test_every_legal_action_is_ranked(setup, seed):
    for deal in list(random_walk(setup, seed))[:-1:4]:
        advice = hint(deal.position(), simulations=3, jobs=1)
        assert advice.simulations == (1 if advice.exact else 3)
        wins = [row.win.value for row in advice.actions]
        assert sorted(str(row.action) for row in advice.actions) == sorted(
            map(str, deal.legal_actions())
        )
        assert wins == sorted(wins, reverse=True)


def test_by_default_each_chance_is_within_a_point_whatever_the_jobs():
    advice = hint(read_position(MIDDLE), jobs=1)
    assert advice == hint(read_position(MIDDLE), jobs=3)
    assert advice.complete
    for row in advice.actions:
        assert all(abs(end - row.win.value) <= 0.01 for end in row.win.interval)


def test_it_says_when_the_best_two_cannot_be_told_apart():
    few, many = (hint(read_position(MIDDLE), simulations=n) for n in (2, 4000))
    assert few.too_close
    assert many.actions[-1].action not in many.too_close
    assert hint(read_position(MIDDLE), simulations=1).too_close


@pytest.mark.parametrize("players", [["shrewd"], ["shrewd", "greedy"], ["random", "pips"]])
def test_a_hint_agrees_with_the_odds_of_the_players_that_it_assumes(players):
    position = read_position("field: 7H 6D KS / 9D ? AH / 8S QH 6S; me: QS QD 8H; opponent: JC ?")
    (row,) = hint(position, players=players, simulations=8000).actions
    chances = odds(position, players=players, games=8000, seed=2, one_deal=True)
    assert row.win.value == pytest.approx(chances.deal.seats[0].value, abs=0.025)


def test_late_in_a_deal_hints_and_reviews_let_shrewd_search_as_odds_do():
    """Without that search, the draw wins 89%."""
    position = read_position(
        "field: 8D 7S TS / 6S 9C KH / QC TD 8H; me: AC 6H 6D 6C 7C 9H 9S TH JS QS KD KS; "
        "opponent: AH AD AS 7H 7D 8C 9D TC JD JC"
    )
    assert str(decide(position, "shrewd")) == "draw"
    played = odds(position, players=["shrewd"], games=4000, one_deal=True).deal.seats[0].value
    (draw,) = (one for one in hint(position).actions if str(one.action) == "draw")
    reviewed = truncated_rollouts(position, 0, [DRAW], None, 4000, 1, Budget())
    assert (draw.win.value, reviewed[:, 0, 0].mean()) == pytest.approx((played, played), abs=0.03)


def test_shrewds_choice_does_not_depend_on_the_seed():
    position = read_position(
        "field: TC 2C 3S / 8D 5S 2H / 4H 3D 3C; me: AC 5C* 7S* 8C 8S 9H TS JC JS QS KS; "
        "opponent: AH AD 2S 4S 6D 6C 6S 7H 7C 8H 9D TD QH KH KD X1 X2 ? ? ?",
        deck=54,
        rules=Rules.parse(["jokers=2", "triad=20", "four-sevens=field"]),
    )
    assert len({decide(position, "shrewd", seed=seed) for seed in range(8)}) == 1


def test_by_default_the_opponent_is_an_equal():
    text = "field: TC TH 6S / TD AH 7H / AS JS KD; me: 6H*; opponent: 9D 9C 9S KC; turn: draw 6H"
    usual, easy = (
        hint(read_position(text), simulations=2000, **more)
        for more in ({}, {"players": "shrewd,greedy"})
    )
    assert usual.as_json()["players"] == {"me": "shrewd", "opponents": "shrewd"}
    assert usual.actions[0].win.value < 0.45 < 0.6 < easy.actions[0].win.value


def test_flips_that_transpose_end_as_each_would_alone():
    position = read_position("field: 7H ? ? / 9H ? 9S / ? QS ?; me: -; opponent: -")
    flips = [group[0] for group in alike_actions(position)]

    def outcomes(options):
        return OptionRollouts(position, None, options, ["shrewd"] * 2, 1).run(range(200), Budget())

    together = outcomes(flips)
    for column, flip in enumerate(flips):
        assert together[:, column].tolist() == outcomes([flip])[:, 0].tolist()


def test_playouts_that_skip_the_choice_of_idle_flips_end_as_the_networks_own_do():
    deal = Deal(Setup(), shuffled_deck(Setup()))
    context, ends = context_for([SHREWD], Setup(), None), np.zeros((300, 2, 2), np.int64)
    play_both_ways(deal.as_struct()[0].deal, context, ends)
    assert ends[:, 0].tolist() == ends[:, 1].tolist()


@jit
def play_both_ways(deal, context, ends):
    for game in range(len(ends)):
        for way in range(2):
            steps.deal_out(deal, 1, game, 0, 0)
            while not deal.over:
                arguments = deal, context.choices, context.network
                steps.play(deal, playout_action(*arguments) if way else network_action(*arguments))
            ends[game, way, 0], ends[game, way, 1] = deal.hands[0], deal.hands[1]


def test_a_search_may_play_on():
    advice = hint(read_position(MIDDLE), Match.at(Setup()), players=["mc:5", "pips"], simulations=8)
    assumed = {"me": "mc:5", "opponents": "pips", "later_deals": "shrewd,pips"}
    assert (advice.simulations, advice.as_json()["players"]) == (8, assumed)
    with pytest.raises(InvalidError):
        hint(read_position(MIDDLE), players=["shrewd"] * 3)


def test_a_deal_alone_has_the_odds_that_it_has_before_its_match():
    alone, whole = (odds(Setup(3), games=300, one_deal=one_deal) for one_deal in (True, False))
    assert (alone.deal, alone.match.games, alone.complete) == (whole.deal, 0, True)


def test_a_node_of_the_budget_is_a_playout():
    position = read_position(MIDDLE)
    advice = hint(position, budget=Budget(nodes=100))
    assert (advice.simulations, advice.complete) == (100 // len(alike_actions(position)), False)
    result = odds(Setup(), budget=Budget(nodes=30))
    assert (result.match.games, result.complete) == (30, False)
    assert hint(position, budget=Budget(nodes=0)).simulations == 0
    assert decide(position, "mc:10000000", budget=Budget(nodes=50)) == decide(position, "mc:50")


def test_odds_of_a_fresh_deal_and_of_a_match():
    result = odds(Setup(), Match.at(Setup(), [540, 677], [0, 1]), ["greedy"], games=20_000)
    assert (result.deal.games, result.match.games, result.complete) == (20_000, 20_000, True)
    assert result.deal.seats[0].value == pytest.approx(0.4328, abs=0.012)
    assert sum(seat.value for seat in result.match.seats) == pytest.approx(1)
    assert result.match.seats[0].value < 0.25
    assert result == odds(
        Setup(), Match.at(Setup(), [540, 677], [0, 1]), ["greedy"], games=20_000, jobs=3
    )
    assert odds(Setup(), players=["greedy"], first=1, games=20_000).deal.seats[
        0
    ].value == pytest.approx(0.5672, abs=0.012)


@pytest.mark.parametrize(
    "match",
    [
        Match.at(Setup(), [677, 677], [0, 1], 1),
        Match.at(Setup(3, 38), [500, 400, 560]),
        Match.at(Setup.parse(2, 36, ["target=333", "tries=1", "triad=2"]), [233, 100]),
    ],
)
def test_the_sheets_odds_are_those_of_matches_played_out(match):
    played = odds(match.setup, match, ["shrewd"], games=5000).match.seats
    for quick, slow in zip(quick_match_chances(match).seats, played, strict=True):
        assert quick.value == pytest.approx(slow.value, abs=0.025)
        assert 0 < quick.half_width < 0.012


def test_a_last_try_gives_less_than_a_first():
    first, last = (
        odds(
            Setup(4),
            Match.at(Setup(4), [677, 600, 600, 600], [failed, 0, 0, 0]),
            ["greedy"],
            games=4000,
        )
        for failed in (0, 2)
    )
    assert first.match.seats[0].interval[0] > last.match.seats[0].interval[1]


def test_the_odds_of_a_deal_that_is_decided():
    result = odds(read_position(ENDGAME), Match.at(Setup(), [677, 0]), ["mc:10", "greedy"], games=8)
    assert [chances.seats[0].value for chances in (result.deal, result.match)] == [1, 1]


def test_a_spent_budget_is_reported():
    budget = Budget()
    budget.stop()
    advice, result = hint(read_position(ENDGAME), budget=budget), odds(Setup(), budget=budget)
    assert (advice.complete, advice.exact, result.complete) == (False, False, False)
    assert advice.actions[0].win.interval == result.match.seats[0].interval == (0, 1)


def test_a_stop_on_the_way_keeps_what_was_done():
    budget = Budget(progress=lambda work: work.fields["done"] and budget.stop())
    advice = hint(read_position(MIDDLE), simulations=10**8, jobs=2, budget=budget)
    assert advice.simulations >= 500
    assert not advice.complete


@pytest.mark.parametrize("count", [0, -5, 10**12])
def test_a_count_out_of_range_is_refused(count):
    with pytest.raises(InvalidError):
        hint(read_position(MIDDLE), simulations=count)
    with pytest.raises(InvalidError):
        odds(Setup(), games=count)


def test_no_chance_is_given_where_nothing_was_sampled():
    budget = Budget()
    budget.stop()
    chances = odds(Setup(2), budget=budget).as_json()
    actions = hint(read_position(MIDDLE), budget=budget).as_json()["actions"]
    assert {each["win"] for each in (*chances["deal"], *chances["match"], *actions)} == {None}
