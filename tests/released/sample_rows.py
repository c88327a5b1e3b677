"""A few rows of every kind of experiment, at its present revision.

After raising a `revision`, replace its rows: `python -m tests.released.sample_rows KIND`.
"""

import importlib
import pkgutil
import sys

import podarki.analysis
from podarki.analysis.chess.experiments import Duel
from podarki.analysis.chess.odds import rollouts
from podarki.analysis.chess.sampling import Blockades, Worths
from podarki.analysis.experiment import Experiment
from podarki.analysis.khrendiki.experiments import Deals, Matches
from podarki.analysis.khrest.experiments import BlindDeals, SolvedDeals
from podarki.analysis.khrest.series import Series
from podarki.solvers import chess, khrendiki, khrest
from podarki.solvers.budget import Budget
from tests.released import pinned


def _khrest():
    def deals(kind, deck, *rules, **more):
        return kind(Series.numbered(deck), khrest.Rules.parse(rules), keep_moves=True, **more)

    three_suits = khrest.read_deck("A234:HDC")
    for aces in ("aces=strict", "aces=wild"):
        yield deals(SolvedDeals, 8, aces, effort="quick", optimal=True), 3
        yield deals(SolvedDeals, 16, aces, effort="normal"), 2
        yield deals(SolvedDeals, 24, aces), 2
        yield deals(SolvedDeals, three_suits, aces, "sides=3"), 3
        for player in ("safe", "casual:10", "tidy:10"):
            yield deals(BlindDeals, 16, aces, player=player, seed=3), 3
    yield deals(SolvedDeals, 36), 1
    yield deals(SolvedDeals, khrest.read_deck("A234:HD"), "sides=2"), 8
    yield deals(BlindDeals, three_suits, "sides=3"), 3


def _khrendiki():
    tables = [
        ("random greedy passive pips", 36, ""),
        ("shrewd greedy", 36, ""),
        ("mc:20 shrewd", 24, "mountain=auto"),
        ("mc:5 shrewd pips", 54, "jokers=2 four-sevens=on leap=on"),
        ("greedy shrewd", 38, "jokers=2 draw=any-time ending=literal mountain=60"),
    ]
    for names, deck, rules in tables:
        players = tuple(names.split())
        setup = khrendiki.Setup(len(players), deck, khrendiki.Rules.parse(rules.split()))
        yield Deals(setup, players, seed=2, keep_moves=True), 3
        yield Matches(setup, players, seed=2), 1


def _chess():
    for variant in ("v1", "v2"):
        start = chess.Position.from_fen(variant=variant)
        rules = chess.Rules.parse(["bank=castling-only", "pass=free", "fine=3"])
        other = chess.Position.from_fen(banks=(20, 5), variant=variant, rules=rules)
        for players in ("random greedy", "checker blocker", "engine:1 engine:2"):
            yield Duel(chess.Pairing(start, tuple(players.split())), seed=2), 4
        yield Duel(chess.Pairing(other, ("engine:1", "greedy"))), 4
        rich = chess.Pairing(start, ("engine:3", "checker"), player_banks=(30, 0))
        yield Duel(rich, keep_moves=True), 1
        yield rollouts(start), 4
        yield rollouts(other, ("greedy", "random"), seed=5), 2
    yield Blockades(chess.Pairing(start, ("checker", "engine:1"), player_banks=(200, 0))), 4
    yield Worths(chess.Pairing(start, ("greedy", "greedy"))), 6


def samples():
    """Experiments, each with its number of games."""
    return [*_khrest(), *_khrendiki(), *_chess()]


def revisions():
    """Of every kind of experiment in the product."""
    for module in pkgutil.walk_packages(podarki.analysis.__path__, "podarki.analysis."):
        importlib.import_module(module.name)
    classes = [Experiment]
    for cls in classes:
        classes += cls.__subclasses__()
    ours = [cls for cls in classes if cls.__module__.startswith("podarki.")]
    return {cls.kind: cls.revision for cls in ours if "kind" in vars(cls)}


def file_of(kind):
    return f"samples/{kind.partition('.')[0]}.json"


def play(experiment, games):
    indices = range(games)
    rows = experiment.play(indices, Budget())
    return pinned.as_plain_json(
        {
            "settings": experiment.as_json(),
            "rows": list(experiment.records(indices, rows)),
            # Some kinds measure more than they export.
            "estimate": experiment.estimate(experiment.tally(indices, rows)).value,
        }
    )


def add(kind):
    known, name = revisions(), file_of(kind)
    if kind not in known:
        raise SystemExit(f"The kinds are {', '.join(known)}; {kind} is none of them.")
    kinds = pinned.read(name) if (pinned.FOLDER / name).exists() else {}
    revision = str(known[kind])
    if revision in kinds.setdefault(kind, {}):
        raise SystemExit(f"Revision {revision} of {kind} has its rows. Raise the revision first.")
    played = [play(*sample) for sample in samples() if sample[0].kind == kind]
    if not played:
        raise SystemExit(f"Add an experiment of the kind {kind} to `samples` first.")
    kinds[kind] = {revision: {str(number): each for number, each in enumerate(played, 1)}}
    pinned.write(name, kinds, levels=5)


if __name__ == "__main__":
    for asked in sys.argv[1:] or sys.exit(__doc__):
        add(asked)
