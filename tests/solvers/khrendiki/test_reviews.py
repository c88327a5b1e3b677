import pytest
from hypothesis import given, settings

from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki import Deal, Match, Setup, decide, hint, odds, review, shuffled_deck
from podarki.solvers.records import InvalidError
from tests.solvers.khrendiki.tables import played, random_walk, seeds, setups


def played_by(players, seed, setup=None):
    setup = setup or Setup(len(players))
    deal = Deal(setup, shuffled_deck(setup, seed))
    while not deal.over:
        deal = deal.play(decide(deal.position(), players[deal.seat], seed=len(deal.actions)))
    return deal


@pytest.fixture(scope="module")
def reviews():
    return [review(played_by(["shrewd", "random"], seed), simulations=200) for seed in range(6)]


def test_the_careless_player_loses_far_more(reviews):
    careful, careless = (sum(each.lost(seat) for each in reviews) for seat in (0, 1))
    assert careless > 5 * careful
    assert sum(each.marks(1)["??"] for each in reviews) > 0
    for action in (action for each in reviews for action in each.actions):
        assert (action.best == action.action) == (action.loss == 0)
        assert action.luck == 0 or action.action.verb in ("flip", "draw")


def test_the_curve_runs_from_the_odds_to_the_result(reviews):
    fresh = odds(Setup(), players=["shrewd"], one_deal=True, games=4000).deal.seats[0].value
    for each in reviews:
        assert each.opening[0] == pytest.approx(fresh, abs=0.06)
        (deal,) = each.deals
        shares = [(seat in deal.winners) / len(deal.winners) for seat in (0, 1)]
        assert list(each.actions[-1].chances) == shares


def test_a_loss_is_what_a_hint_shows(reviews):
    worst, found = max(
        ((a, each) for each in reviews for a in each.actions), key=lambda p: p[0].loss
    )
    before, _, _ = list(found.deals[0].steps())[found.actions.index(worst)]
    wins = {row.action: row.win.value for row in hint(before.position()).actions}
    assert worst.loss == pytest.approx(wins[worst.best] - wins[worst.action], abs=0.06)


def test_luck_averages_zero_over_the_cards_that_could_come():
    setup = Setup(2, 24)
    deck = shuffled_deck(setup, 3)
    deal = Deal(setup, deck)
    while deal.field.count("?") != 1:
        deal = deal.play(decide(deal.position(), "greedy"))
    flip = deal.legal_actions()[0]
    lying = deal.play(flip).field[flip.cell - 1]
    lucks = []
    for card in (lying, *deck[len(deck) - deal.stock :]):
        swapped = [{card: lying, lying: card}.get(each, each) for each in deck]
        lucks.append(
            review(Deal(setup, swapped).play(*deal.actions, flip), simulations=300).actions[-1].luck
        )
    assert max(lucks) - min(lucks) > 0.05
    assert sum(lucks) / len(lucks) == pytest.approx(0, abs=0.02)


@settings(max_examples=15)
@given(setups, seeds)
def test_a_decision_is_judged_without_the_cards_still_to_come(setup, seed):
    *_, deal = (each for each in random_walk(setup, seed) if len(each.actions) <= 14)
    dealt = setup.deck - deal.stock
    twin = Deal(setup, deal.deck[:dealt] + deal.deck[dealt:][::-1], deal.first).play(*deal.actions)
    ours, theirs = (review(each, simulations=4, jobs=1).actions for each in (deal, twin))
    assert ours == theirs
    assert all(sum(action.chances) == pytest.approx(1, abs=0.001) for action in ours)


def test_a_rivals_secret_card_changes_no_judgement():
    setup = Setup.parse(2, 36, ["draw=any-time"])
    deck = list(shuffled_deck(setup))
    draw = Deal(setup, deck).legal_actions()[-1]
    other = [*deck[:9], deck[-1], *deck[10:-1], deck[9]]
    ours, theirs = (review(Deal(setup, each).play(draw, draw)).actions for each in (deck, other))
    assert ours[0].luck != theirs[0].luck
    assert ours[1] == theirs[1]


@pytest.mark.parametrize(("audience", "judged"), [([1], [0, 1, 3]), ([0, 1], [0, 1])])
def test_an_unfinished_deal_betrays_no_card_to_the_audience(audience, judged):
    setup = Setup.parse(2, 36, ["draw=any-time"])
    deck, actions = shuffled_deck(setup), "flip 1, flip 2, draw, draw, flip 3"
    other = [*deck[:9], deck[-1], *deck[10:-1], deck[9]]
    ours, theirs = (
        review(played(Deal(setup, each), actions), audience=audience, simulations=20)
        for each in (deck, other)
    )
    assert ours.as_json() == theirs.as_json()
    assert [action.step for action in ours.actions] == judged
    assert (ours.complete, ours.withheld) == (True, 5 - len(judged))


def test_a_finished_deal_has_no_secrets(reviews):
    assert review(reviews[0].deals, audience=[0], simulations=200).actions == reviews[0].actions


def test_in_a_match_the_chances_are_the_matchs():
    match = Match.at(Setup(), [400, 250])
    found = review(played_by(["greedy", "greedy"], 1), match, simulations=300)
    assert found.opening[0] == pytest.approx(
        odds(Setup(), match, ["shrewd"]).match.seats[0].value, abs=0.04
    )


def test_the_budget_and_the_jobs(reviews):
    whole = reviews[0]
    assert review(whole.deals, simulations=200, jobs=3) == whole
    part = review(whole.deals, simulations=200, budget=Budget(nodes=5000))
    assert (part.complete, whole.complete) == (False, True)
    assert part.actions == whole.actions[: len(part.actions)] != ()


def test_bad_requests(reviews):
    for game, simulations in (([], 10), (reviews[0].deals, 1), (reviews[0].deals, 10**9)):
        with pytest.raises(InvalidError):
            review(game, simulations=simulations)
