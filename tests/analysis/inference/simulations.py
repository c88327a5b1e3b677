"""Made-up duplicate games whose true scores are known, to count errors and coverage."""

from collections import Counter
from itertools import combinations

import numpy as np

from podarki.analysis.designs.tournament import bradley_terry
from podarki.analysis.exploration.differences import paired_difference
from podarki.analysis.inference.sprt import expected_score

PAIR_SCORES = np.linspace(0, 1, 5)


def pair_chances(score, luck, draws):
    """Of each of `PAIR_SCORES`, for a pair of games with this expected score.

    `luck` and `draws` are shares of the most that the score allows: of pairs that the deal alone
    decides, a win each, and of the other games that are drawn.
    """
    decided = luck * 2 * min(score, 1 - score)
    score = (score - decided / 2) / (1 - decided)
    drawn = draws * 2 * min(score, 1 - score)
    game = np.array([1 - score - drawn / 2, drawn, score - drawn / 2])
    return (1 - decided) * np.convolve(game, game) + decided * (PAIR_SCORES == 0.5)


def play_pairs(rng, count, chances):
    drawn = zip(PAIR_SCORES.tolist(), rng.multinomial(count, chances).tolist(), strict=True)
    return Counter({score: groups for score, groups in drawn if groups})


def sprt_error(rng, trials, sprt, truth, luck, draws):
    """The share of tests that end against the hypothesis `truth`, and their mean games."""
    elo = sprt.elo0 if truth == "H0" else sprt.elo1
    chances, wrong, games = pair_chances(expected_score(elo, 2), luck, draws), 0, 0
    for _ in range(trials):
        scores = Counter()
        while more := sprt.next_look(scores, 2) - scores.total():
            scores += play_pairs(rng, more, chances)
        wrong += sprt.decision(scores, 2) != truth
        games += 2 * scores.total()
    return wrong / trials, games / trials


def covers(estimate, truth):
    return estimate.interval[0] <= truth <= estimate.interval[1]


def rating_coverage(rng, trials, elos, games, luck, draws):
    """How often each player's interval holds his true rating."""
    chances = {
        (first, second): pair_chances(expected_score(elos[first] - elos[second], 2), luck, draws)
        for first, second in combinations(range(len(elos)), 2)
    }
    covered = np.zeros(len(elos))
    for _ in range(trials):
        results = {pair: play_pairs(rng, games // 2, each) for pair, each in chances.items()}
        ratings = bradley_terry(len(elos), results)
        # The mean is of those whose ratings are bounded, if any are.
        bounded = np.isfinite([rating.half_width for rating in ratings])
        truths = np.array(elos) - np.mean(elos, where=bounded if bounded.any() else True)
        covered += [covers(*pair) for pair in zip(ratings, truths, strict=True)]
    return covered / trials


def paired_coverage(rng, trials, games, better, worse):
    """`better` and `worse` are the chances that only the first, or only the second, wins a deal."""
    outcomes = np.array([(1.0, 0.0), (0.0, 1.0), (1.0, 1.0)])
    covered = 0
    for counts in rng.multinomial(games, [better, worse, 1 - better - worse], trials):
        first, second = np.repeat(outcomes, counts, axis=0).T
        covered += covers(paired_difference(first, second, is_score=True), better - worse)
    return covered / trials
