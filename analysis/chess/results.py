"""What is published about stochastic chess: its claims, and its parts of the results."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.odds import rollouts
from podarki.analysis.chess.sampling import COUNTED_BANK, ENDLESS, TERMS, Blockades, Worths
from podarki.analysis.claims import Claim, Criterion, Evidence, Figure
from podarki.analysis.designs.balance import Balance
from podarki.analysis.experiment import Json
from podarki.analysis.lab import Lab
from podarki.analysis.statistics import difference
from podarki.analysis.tally import Histogram, Tally
from podarki.solvers.chess import Pairing, Position, Rules
from podarki.solvers.chess.rules import VARIANTS
from podarki.solvers.estimates import Estimate, share
from podarki.solvers.records import Record, record

# The stronger player first. In the first pair, the weak one at least takes what he is offered.
_PAIRS = [("engine:2", "greedy"), ("greedy", "random"), ("engine:2", "engine:1")]
_GAMES = 4000
# Many times what a whole game adds to a bank.
_LARGE_BANK = 1000
_OTHER_BANKS = (100, 10_000, 1_000_000)

_EQUALS = {"random": 40_000, "greedy": 40_000, "engine:1": 6000, "engine:2": 3000}
# Each with the games that he plays against each one before him.
_LADDER = {"random": 0, "greedy": 40_000, "engine:1": 5000, "engine:2": 3000, "engine:3": 400}
_COMMON_RULES = ("", "bank=castling-only", "pass=free")
# `fine` is left out: our players never overbid.
_BALANCES = {
    "v1": (10_000, _COMMON_RULES),
    "v2": (5000, (*_COMMON_RULES, "doubles=off", "price=50", "price=200")),
}
_JUDGE = "engine:1"
_GAMES_FOR_WORTH = {"v1": 30_000, "v2": 8000}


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
    figures = []
    for name, (confidence, raises) in TERMS.items():
        measure = record("blockade-too-dear", player=player, confidence=confidence, raises=raises)
        figures.append(Figure(measure, games.too_dear(tally, name), tally.counts["checks"]))
    cost = _median(record("blockade-cost", player=player), tally.histograms["raises"])
    bank = _median(record("attacker-bank", player=player), tally.histograms["bank"])
    return Evidence(figures[0], figures[1:], [cost, bank])


CLAIMS = [
    Claim("v1-is-luck", Criterion(above=0.4, below=0.6), v1_is_luck),
    Claim("v2-rewards-skill", Criterion(above=0), v2_rewards_skill),
    Claim("bank-beats-skill", Criterion(above=0), bank_beats_skill),
    Claim("blocking-is-too-dear", Criterion(above=0.95), blocking_is_too_dear),
]


def white(lab: Lab) -> Iterator[Json]:
    for variant, (player, games) in product(VARIANTS, _EQUALS.items()):
        experiment = rollouts(Position.from_fen(variant=variant), (player, player))
        tally = lab.play(experiment, games)
        yield {
            "variant": variant,
            "player": player,
            "white": experiment.estimate(tally),
            "rolls": experiment.mean_rolls(tally),
            "undecided": share(tally.counts["draws"] + tally.counts["unfinished"], tally.games),
            "games": tally.games,
        }


def worth(lab: Lab) -> Iterator[Json]:
    for variant in VARIANTS:
        games = Worths(Pairing(Position.from_fen(variant=variant), (_JUDGE, _JUDGE)))
        tally = lab.play(games, _GAMES_FOR_WORTH[variant])
        for name, elo in games.worths(tally).items():
            amount = COUNTED_BANK[variant] if name == "bank" else 1
            setting = {"variant": variant, "player": _JUDGE, "odds": name, "amount": amount}
            yield {**setting, "games": tally.games, "elo_each": elo}


def _meeting(start: Position, first: str, second: str) -> Duel:
    return Duel(Pairing(start, (first, second), duplicate=True))


def ladder(lab: Lab) -> Iterator[Json]:
    for variant in VARIANTS:
        meeting = partial(_meeting, Position.from_fen(variant=variant))
        for rung in lab.ladder(_LADDER, meeting):
            yield {"variant": variant, **rung}


def rules(lab: Lab) -> Iterator[Json]:
    def meeting(variant: str, rule: str) -> tuple[Json, Duel]:
        start = Position.from_fen(variant=variant, rules=Rules.parse(rule.split()))
        return {"variant": variant, "rule": rule}, Duel(Pairing(start, (_JUDGE, "greedy")))

    for variant, (games, its_rules) in _BALANCES.items():
        balance = Balance.of(meeting(variant, rule) for rule in its_rules)
        yield from balance.profiles(lab.play(balance, games))


TOPICS = {
    "white": white,
    "worth": worth,
    "ladder": ladder,
    "rules": rules,
}
