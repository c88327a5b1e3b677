"""What the essay claims about stochastic chess."""

from podarki.analysis.chess.checks import ENDLESS, TERMS, Blockades
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.claims import Claim, Criterion, Evidence, Figure
from podarki.analysis.lab import Lab
from podarki.analysis.statistics import difference
from podarki.analysis.tally import Histogram, Tally
from podarki.solvers.chess import Pairing, Position
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.records import Record, record

# The stronger player first. In the first pair, the weak one at least takes what he is offered.
_PAIRS = [("engine:2", "greedy"), ("greedy", "random"), ("engine:2", "engine:1")]
_GAMES = 4000
# Many times what a whole game adds to a bank.
_LARGE_BANK = 1000
_OTHER_BANKS = (0, 100, 10_000, 100_000, 1_000_000)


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


def bank_beats_skill(lab: Lab) -> Evidence:
    """The claim gets its best chance: the better beginner, against the weakest engine."""
    pairs = [
        ("blocker", "engine:1"),
        ("checker", "engine:1"),
        ("blocker", "engine:2"),
        ("blocker", "greedy"),
    ]
    best, *others, equal = (_score(lab, "v2", players, _LARGE_BANK) for players in pairs)
    by_bank = [_score(lab, "v2", pairs[0], bank) for bank in _OTHER_BANKS]
    context = [by_bank[0], _score(lab, "v2", pairs[1]), equal]
    return Evidence(best, [*by_bank[1:], *others], context)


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
    Claim("bank-beats-skill", Criterion(above=0.5), bank_beats_skill),
    Claim("blocking-is-too-dear", Criterion(above=0.95), blocking_is_too_dear),
]
