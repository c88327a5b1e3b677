"""What a search needs: outcomes, playouts and values."""

import re
from copy import deepcopy
from pathlib import Path

import chess as python_chess
import numpy as np
import pytest

from podarki.analysis import runner
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.khrendiki import figures
from podarki.analysis.khrendiki.experiments import Deals
from podarki.solvers import chess, khrendiki, khrest
from podarki.solvers.records import IllegalError, InvalidError
from tests.oracles.stochastic_chess import DICE, Oracle
from tests.solvers.interface.tables import ORACLES, anything, rng_of

MANUAL = Path(__file__).parents[3] / "docs" / "laboratory.md"


def from_the_manual(name):
    text = MANUAL.read_text(encoding="utf-8")
    exec(re.search(r"cat > search.py <<'END'\n(.*?)^END", text, re.S | re.M)[1], names := {})
    return names[name]


def by_men_and_banks(fen, banks):
    men = [letter.isupper() for letter in fen.split()[0] if letter.isalpha()]
    return 0.5 + 0.1 * (2 * sum(men) - len(men)) + 0.01 * (banks[0] - banks[1])


def plain_value(oracle, dice, depth):
    """White's, with these dice thrown."""
    values = []
    for action in [*oracle.dice_moves(dice), *["pass"] * oracle.may_pass(dice)]:
        (after := deepcopy(oracle)).play(dice, action)
        if after.result != "*":
            values.append(float(after.result == "1-0"))
        elif depth == 1:
            values.append(by_men_and_banks(*after.state()))
        else:
            values.append(sum(plain_value(after, roll, depth - 1) for roll in DICE) / 36)
    return max(values) if oracle.board.turn == python_chess.WHITE else min(values)


@pytest.mark.parametrize("fen", ["4k3/3p4/8/2n5/4P3/8/8/4K3 w", "8/1P6/2k5/8/2K5/8/5p2/8 b"])
def test_the_manuals_expectimax_gives_the_oracles_values(fen):
    def leaf(state, _seat):
        return by_men_and_banks(state.position.fen, state.position.banks)

    start, expectimax = chess.Position.from_fen(fen, (1, 2)), from_the_manual("expectimax")
    for seed in range(4):
        state = chess.new_game(start, seed)
        plain = plain_value(Oracle.of(start), state.dice, 2)
        assert expectimax(state, 0, 2, leaf) == pytest.approx(plain, abs=1e-12)


def sight(state):
    return (
        state.over,
        state.seat,
        [state.observation(seat).tobytes() for seat in range(state.seats)],
    )


@pytest.mark.parametrize("table", ORACLES)
def test_outcomes_hold_what_is_played_and_do_not_tell_which(table):
    state, rng = ORACLES[table][0].begin(0), rng_of(5)
    for stream in range(40):
        if state.over:
            break
        action = anything(state.view(), rng)
        outcomes, other = (
            [(chance, sight(after)) for chance, after in each.outcomes(action)]
            for each in (state, state._redrawn(stream))
        )
        assert outcomes == other
        assert sum(chance for chance, _ in outcomes) == pytest.approx(1)
        assert len(set(state.outcomes(action))) == len(outcomes)
        state = state.play(action)
        assert sight(state) in [seen for _, seen in outcomes]


@pytest.mark.parametrize("game", [khrest, khrendiki, chess])
def test_wrong_requests_are_refused(game):
    state = game.new_game()
    with pytest.raises(IllegalError):
        state.outcomes("resign")
    for n, player in (0, "random"), (1, "nobody"):
        with pytest.raises(InvalidError):
            state.playouts(n, player)


def test_playouts_agree_with_batches():
    tally = runner.run(Deals(khrendiki.Setup(3), ("greedy",) * 3), 20_000)
    wins = [figures.win_rate_by_turn(tally, turn).value for turn in range(3)]
    assert khrendiki.new_game(khrendiki.Setup(3)).playouts(20_000, "greedy") == pytest.approx(
        wins, abs=0.02
    )
    duel = Duel(chess.Pairing(chess.Position.from_fen("4k3/8/8/8/8/8/8/R3K3 w"), ("greedy",) * 2))
    starts = [chess.new_game(duel.pairing.start, index=index) for index in range(500)]
    white = np.mean([state.playouts(20, "greedy", seed)[0] for seed, state in enumerate(starts)])
    assert white == pytest.approx(duel.white_score(runner.run(duel, 10_000)).value, abs=0.025)


@pytest.mark.parametrize(
    "state",
    [
        lambda: khrest.new_game(khrest.Position.of(khrest.read_deck("A2:HS")), 30),
        lambda: khrendiki.new_game(khrendiki.Setup(2, 24)),
        lambda: chess.new_game(chess.Position.from_fen("8/8/8/3kK3/8/8/8/8 w"), 2),
    ],
)
def test_compiled_playouts_agree_with_pythons_and_see_no_future(state):
    state = state()
    compiled = state.playouts(5000)
    assert compiled == state._redrawn(9).playouts(5000) != state.playouts(5000, seed=np.int64(2))
    assert state.playouts(200, anything) == pytest.approx(compiled, abs=0.11)


def test_playouts_keep_the_hands_and_take_the_blind_players():
    state, rng = khrendiki.new_game(), rng_of(6)
    while not any(state.view().position.hidden):
        state = state.play(anything(state.view(), rng))
    assert state._redrawn(1).scores == state.scores
    assert khrest.new_game().playouts(3, "safe") == (1.0,)
    start = khrest.Position.of(khrest.numbered_deal(1, 12))
    hasty = khrest.odds(start, "casual:2", games=200, jobs=1).win.value
    assert khrest.new_game(start).playouts(200, "casual:2")[0] == pytest.approx(hasty, abs=0.15)
    assert 0.15 < hasty < 0.85


@pytest.mark.parametrize(
    ("state", "player"),
    [
        (lambda index: khrendiki.new_game(index=index), "shrewd"),
        (lambda index: chess.new_game(index=index), "engine:1"),
        (
            lambda index: chess.new_game(
                chess.Position.from_fen(variant="v2", banks=(30, 30)), index=index
            ),
            "engine:1",
        ),
    ],
)
def test_values_foretell_playouts(state, player):
    rng, pairs = rng_of(7), []
    for index in range(12):
        now = state(index)
        for _ in range(45):
            after = now.play(anything(now.view(), rng))
            now = now if after.over else after
        view = now.view()
        pairs.append((view.value(), view.sample(rng).playouts(25, player)[view.seat]))
    values, results = np.array(pairs).T
    assert 0 <= values.min() < values.max() <= 1
    assert np.abs(values - results).mean() < 0.12 < np.abs(1 - values - results).mean()


def test_khrests_value_rises_along_a_win():
    state = khrest.new_game(khrest.Position.of(khrest.numbered_deal(1, 24)))
    values = []
    for move in khrest.play_blind(state.position).moves:
        values.append(state.view().value())
        state = state.play(move)
    assert 0 < min(values) < max(values) <= 1
    assert np.corrcoef(values, range(len(values)))[0, 1] > 0.8
