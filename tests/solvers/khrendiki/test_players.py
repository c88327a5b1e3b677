import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podarki.analysis import runner
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers.budget import Budget
from podarki.solvers.cards import card_names
from podarki.solvers.khrendiki import (
    Action,
    Deal,
    Match,
    Setup,
    decide,
    hint,
    read_position,
    shuffled_deck,
)
from podarki.solvers.khrendiki.search import choose_seeded, context_for
from podarki.solvers.khrendiki.simple_players import ROSTER, player_code
from podarki.solvers.khrendiki.steps import ActionList
from podarki.solvers.records import InvalidError
from tests.oracles import khrendiki as oracle
from tests.solvers.khrendiki.tables import ENDGAME, MIDDLE, oracle_of, random_walk, seeds, setups


def kernel_choice(player, deal, context, seed):
    """A batch hands the kernel the true cards, so it is the kernel that must not look at them."""
    state, flag = deal.as_struct()[0].deal, Budget().flag
    return choose_seeded(player_code(player), state, ActionList.new(), context, seed, flag)


@pytest.mark.parametrize("player", ["random", "greedy", "pips"])
def test_reference_players_choose_uniformly(player):
    deal = next(
        deal
        for seed in range(100)
        for deal in random_walk(Setup(), seed)
        if 3 <= len(choices := oracle.choices_of(player, oracle_of(deal))) <= 5
        and choices[0].startswith("beat")
    )
    choices = oracle.choices_of(player, oracle_of(deal))
    packed = (kernel_choice(player, deal, None, seed) for seed in range(1000 * len(choices)))
    chosen = Counter(str(Action.unpacked(action)) for action in packed)
    assert set(chosen) == set(choices)
    assert all(880 < times < 1120 for times in chosen.values())


@settings(max_examples=25)
@given(setups, seeds)
def test_guide_follows_its_rules_as_the_oracle_reads_them(setup, seed):
    for deal in list(random_walk(setup, seed))[:-1:2]:
        action = Action.unpacked(kernel_choice("guide", deal, None, seed))
        assert str(action) in oracle.choices_of("guide", oracle_of(deal))


def wins(player, opponent, games, *rules):
    experiment = Deals(Setup.parse(2, 36, rules), (player, opponent), duplicate=True)
    return experiment.estimate(runner.run(experiment, games, jobs=1)).value


def test_guide_beats_greedy():
    assert wins("guide", "greedy", 20_000) > 0.74


@pytest.mark.parametrize("level", range(2, 8))
def test_each_level_beats_the_one_below(level):
    assert 0.55 < wins(f"level:{level}", f"level:{level - 1}", 6000) < 0.72


@pytest.mark.parametrize("rule", ["triad=1", "triad=20", "four=1", "four=20", "four-sevens=field"])
def test_shrewd_heeds_the_multipliers_and_the_sevens(rule):
    assert wins("shrewd", "greedy", 3000, rule) > 0.75


def test_shrewd_takes_the_triad_only_where_it_counts():
    text = "field: KH 6H 7C / 8D 9C TH / AS TS 7D; me: KD KC 8H 6S; opponent: QH JD"
    usual, flat = (read_position(text, rules=rules) for rules in ([], ["triad=1", "four=1"]))
    assert [decide(position, "shrewd").cell for position in (usual, flat)] == [3, 9]


def reordered(deal, seed):
    """The same actions on a deck in which the cards that the player has not seen changed places."""
    known = {card for hand, _hidden in deal.known_hands(deal.seat) for card in hand}
    unseen = [card for card in deal.deck if card not in known and card not in deal.field]
    swap = dict(zip(unseen, random.Random(seed).sample(unseen, len(unseen)), strict=True))
    game = deal.as_struct()
    state = game[0].deal
    for name in ("deck", "field"):
        state[name] = [swap.get(card, card) for card in state[name].tolist()]
    for name in ("hands", "secret"):
        for seat, cards in enumerate(deal.hands if name == "hands" else deal.secrets):
            state[name][seat] = sum(1 << swap.get(card, card) for card in cards)
    return deal._with(game)


@settings(max_examples=60)
@given(setups, seeds, st.floats(0, 0.9), st.booleans())
def test_the_unseen_cards_change_no_decision_and_no_view(setup, seed, progress, in_match):
    states = list(random_walk(setup, seed))
    deal = states[int(progress * (len(states) - 1))]
    # One table of equity for each count of seats and each network, since making one takes a while.
    table = Setup.parse(setup.seats, 36, [f"draw={setup.rules.draw}"])
    twin, match = reordered(deal, seed), Match.at(table) if in_match else None
    context = context_for([1], table, match)
    for player in ("mc:60", "shrewd", "level:2", "guide"):
        assert kernel_choice(player, deal, context, 1) == kernel_choice(player, twin, context, 1)
    assert (deal.position(), deal.view()) == (twin.position(), twin.view())


def test_reordering_moves_the_unseen_cards():
    deal = Deal(Setup(), shuffled_deck(Setup()))
    assert card_names(reordered(deal, 1)._state.field) != card_names(deal._state.field)


def test_mc_plays_the_endgame_exactly():
    position = read_position(ENDGAME)
    assert str(decide(position, "mc:1")) == "beat 4 QC"
    assert str(decide(position, "greedy")) == "beat 4 7D"


def test_mc_overrules_the_network_for_the_better():
    gains = []
    for seed in range(15):
        for deal in list(random_walk(Setup(2, 24), seed))[:-1]:
            if "?" not in deal.field:
                position = deal.position()
                plain, searched = (decide(position, name) for name in ("shrewd", "mc:1000"))
                if plain != searched:
                    advice = hint(position, simulations=3000, seed=2).actions
                    wins = {row.action: row.win.value for row in advice}
                    gains.append(wins[searched] - wins[plain])
    assert len(gains) > 3
    assert sum(gains) / len(gains) > 0.005


@pytest.mark.parametrize(
    ("deck", "rule", "opponent", "least"),
    [
        (36, "draw=any-time", "hoarder", 0.5),
        (24, "draw=any-time", "random", 0.75),
        (54, "ending=literal", "random", 0.75),
        (36, "four-sevens=off", "greedy", 0.78),
    ],
)
def test_shrewd_plays_well_under_house_rules(deck, rule, opponent, least):
    experiment = Deals(Setup.parse(2, deck, [rule]), ("shrewd", opponent))
    assert experiment.estimate(runner.run(experiment, 4000, jobs=1)).value > least


def test_shrewd_flips_the_cell_that_may_make_a_line():
    position = read_position("field: KH KD ? / 9C 7S 8H / 6D ? TC; me: -; opponent: -")
    assert str(decide(position, "shrewd")) == "flip 3"


def test_hoarder_draws_whenever_it_may():
    text = "field: 7H 9H KH / ? 9D 6H / 8S 9C AH; me: QS; opponent: JC ?"
    positions = (read_position(text, rules=rules) for rules in ([], ["draw=any-time"]))
    assert [str(decide(position, "hoarder")) for position in positions] == ["take", "draw"]


def test_on_the_mountain_the_points_matter_and_not_the_deal():
    position = read_position(ENDGAME, rules=["mountain=150"])
    match = Match.at(position.setup, [627, 0])
    best = hint(position, match, simulations=300).actions[0]
    assert (best.win.value, best.score, best.match.value) == (0, 150, 1)
    assert decide(position, "mc:1", match) == best.action


def test_a_decision_follows_its_seed():
    position = read_position(MIDDLE)
    choices = [decide(position, "random", seed=seed) for seed in (1, 2, 3, 4, 1)]
    assert choices[0] == choices[-1]
    assert len(set(choices)) > 1


def test_players_names():
    assert [str(ROSTER.parse(name)) for name in (" Greedy", "MC:007")] == ["greedy", "mc:7"]
    for name in ("", "gredy", "mc", "mc:0", "mc:-1", "mc:1e3", "greedy:2", "mc:" + "9" * 5000):
        with pytest.raises(InvalidError) as refusal:
            ROSTER.parse(name)
        assert refusal.value.reason.code == ("khrendiki-mc" if "mc" in name else "khrendiki-player")


@pytest.mark.parametrize("target", [333, 9999])
def test_mc_plays_for_the_mountain_of_any_match(target):
    position = read_position(ENDGAME, rules=["mountain=150", f"target={target}", "tries=9"])
    match = Match.at(position.setup, [position.setup.foot] * 2, [8, 0])
    best = hint(position, match, simulations=50).best
    assert decide(position, "mc:1", match) == best == decide(position, "mc:1")
    far_ahead = Match.at(position.setup, [position.setup.foot, 0])
    assert str(decide(position, "mc:1", far_ahead)) == "beat 4 7D"


@pytest.mark.parametrize("name", ["level", "level:0", "level:9", "guide:5"])
def test_a_number_out_of_range_is_refused(name):
    with pytest.raises(InvalidError, match="khrendiki-numbered"):
        ROSTER.parse(name)
