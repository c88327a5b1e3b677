"""What the essay claims about stochastic chess, and the experiment on checks that it takes."""

from collections.abc import Iterable
from dataclasses import dataclass

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.sampling import MISSING, OnePositionEach
from podarki.analysis.claims import Claim, Criterion, Evidence, Figure
from podarki.analysis.experiment import Json, Rows
from podarki.analysis.lab import Lab
from podarki.analysis.statistics import difference
from podarki.analysis.tally import Histogram, Tally
from podarki.solvers.chess import Pairing, Position, blockade
from podarki.solvers.chess.board import BoardState
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.records import Record, record

TERMS = {"raises": (0.95, True), "even-chance": (0.5, True), "never-raises": (0.95, False)}
"""How sure the attacker wants to be of the king, and whether the defender raises."""

ENDLESS = 10**9
"""Stands for any higher cost, and for that of a check which no roll can turn into a capture."""

# The stronger player first. In the first pair, the weak one at least takes what he is offered.
_PAIRS = [("engine:2", "greedy"), ("greedy", "random"), ("engine:2", "engine:1")]
_GAMES = 4000
# Many times what a whole game adds to a bank.
_LARGE_BANK = 1000
_OTHER_BANKS = (100, 10_000, 1_000_000)


@dataclass(frozen=True)
class Blockades(OnePositionEach):
    """One check from each game of version 2, among those whose defender can afford an escape.

    The tally counts the `checks`, and observes the attacker's `bank`. Under each of `TERMS` it
    observes the cost, and counts the checks where that is more than the bank.
    """

    kind = "chess.blockades"
    names = ("bank", *TERMS)

    def figures(self, boards: Iterable[BoardState], score: float) -> list[int] | None:
        for check in map(self.pairing.start.with_board_of, boards):
            if check.in_check() and check.for_sale():
                costs = (blockade(check).cost(*terms) for terms in TERMS.values())
                capped = (ENDLESS if cost is None else min(cost, ENDLESS) for cost in costs)
                return [check.banks[1 - check.side], *capped]
        return None

    def tally(self, indices: range, rows: Rows) -> Tally:
        tally, found = Tally(len(indices)), rows["bank"] != MISSING
        tally.count("checks", found)
        for name in self.names:
            tally.observe(name, rows[name][found])
        for name in TERMS:
            tally.count(name, rows[name] > rows["bank"])
        return tally

    def too_dear(self, tally: Tally, terms: str) -> Estimate:
        return share(tally.counts[terms], tally.counts["checks"])

    def estimate(self, tally: Tally) -> Estimate:
        return self.too_dear(tally, "raises")

    def summary(self, tally: Tally) -> Json:
        counts = {name: tally.counts[name] for name in ("checks", *TERMS)}
        return {**counts, "interval": list(self.estimate(tally).interval)}


def _duel(lab: Lab, variant: str, players: tuple[str, str], bank: int = 0) -> tuple[Duel, Tally]:
    duel = Duel(Pairing(Position.from_fen(variant=variant), players, player_banks=(bank, 0)))
    return duel, lab.play(duel, _GAMES)


def _score(lab: Lab, variant: str, players: tuple[str, str], bank: int = 0) -> Figure:
    duel, tally = _duel(lab, variant, players, bank)
    fields = {"variant": variant, "player": players[0], "opponent": players[1]}
    measure = record("banked-score", **fields, bank=bank) if bank else record("score", **fields)
    return Figure(measure, duel.score(tally), tally.games)


def v1_is_luck(lab: Lab) -> Evidence:
    usual, weaker, both_strong = (_score(lab, "v1", players) for players in _PAIRS)
    return Evidence(usual, [weaker], [both_strong])


def _gain_in_v2(lab: Lab, players: tuple[str, str]) -> Figure:
    old, new = (_score(lab, variant, players) for variant in ("v1", "v2"))
    measure = record("score-gain", player=players[0], opponent=players[1])
    return Figure(measure, difference(new.estimate, old.estimate), new.games, "share-difference")


def _gain_in_decided_games(lab: Lab, players: tuple[str, str]) -> Figure:
    """Draws and unfinished games, which version 1 hardly has, pull a score towards one half."""
    tallies = [_duel(lab, variant, players)[1].counts for variant in ("v1", "v2")]
    decided = [counts["wins"] + counts["losses"] for counts in tallies]
    old, new = (share(counts["wins"], n) for counts, n in zip(tallies, decided, strict=True))
    measure = record("decided-gain", player=players[0], opponent=players[1])
    return Figure(measure, difference(new, old), min(decided), "share-difference")


def v2_rewards_skill(lab: Lab) -> Evidence:
    usual, *others = (_gain_in_v2(lab, players) for players in _PAIRS)
    variants = [_gain_in_decided_games(lab, _PAIRS[0]), *others]
    return Evidence(usual, variants, [_score(lab, "v2", players) for players in _PAIRS])


def _gain_from_bank(lab: Lab, players: tuple[str, str], bank: int) -> Figure:
    tallies = [_duel(lab, "v2", players, each)[1] for each in (bank, 0)]
    rich, poor = (share(tally.counts["wins"], tally.games) for tally in tallies)
    measure = record("chess-bank-gain", player=players[0], opponent=players[1], bank=bank)
    return Figure(measure, difference(rich, poor), tallies[0].games, "share-difference")


def bank_beats_skill(lab: Lab) -> Evidence:
    """The essay says that he *can* win, not that he mostly does: the bank must bring him wins."""
    usual, *others = ("beginner", "engine:1"), ("beginner", "engine:2"), ("blocker", "engine:1")
    variants = [_gain_from_bank(lab, usual, bank) for bank in _OTHER_BANKS]
    variants += [_gain_from_bank(lab, players, _LARGE_BANK) for players in others]
    scores = [_score(lab, "v2", usual, bank) for bank in sorted((0, _LARGE_BANK, *_OTHER_BANKS))]
    return Evidence(_gain_from_bank(lab, usual, _LARGE_BANK), variants, scores)


def _median(measure: Record, values: Histogram) -> Figure:
    low, high = values.quantile_interval(0.5)
    estimate = Estimate(values.quantile(0.5) or 0, (low or 0, ENDLESS if high is None else high))
    return Figure(measure, estimate, values.total(), "number")


def blocking_is_too_dear(lab: Lab) -> Evidence:
    player = "engine:1"
    games = Blockades(Pairing(Position.from_fen(variant="v2"), (player, player)))
    tally = lab.play(games, _GAMES)
    usual, *others = (
        Figure(
            record("blockade-too-dear", player=player, confidence=confidence, raises=raises),
            games.too_dear(tally, name),
            tally.counts["checks"],
        )
        for name, (confidence, raises) in TERMS.items()
    )
    cost = _median(record("blockade-cost", player=player), tally.histograms["raises"])
    bank = _median(record("attacker-bank", player=player), tally.histograms["bank"])
    return Evidence(usual, others, [cost, bank])


CLAIMS = [
    Claim("v1-is-luck", Criterion(above=0.4, below=0.6), v1_is_luck),
    Claim("v2-rewards-skill", Criterion(above=0), v2_rewards_skill),
    Claim("bank-beats-skill", Criterion(above=0), bank_beats_skill),
    Claim("blocking-is-too-dear", Criterion(above=0.95), blocking_is_too_dear),
]
