"""A game for the runner's tests: one die a game, with no kernel to compile."""

import time
from dataclasses import dataclass

import numpy as np

from podarki.analysis.experiment import Experiment
from podarki.analysis.tally import Tally
from podarki.solvers.estimates import share


def pips_of(seed, indices):
    bits = np.arange(indices.start, indices.stop, dtype=np.uint64) + np.uint64(seed << 40)
    for mixer in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits *= np.uint64(mixer)
        bits ^= bits >> np.uint64(29)
    return (bits % np.uint64(6) + np.uint64(1)).astype(np.int8)


@dataclass(frozen=True)
class Throws(Experiment):
    """Six wins. Each throw takes `pause` seconds, and with `ones_undecided` a one is undecided."""

    kind = "dice.throws"
    revision = 1

    pause: float = 0.0
    ones_undecided: bool = False

    def settings(self):
        return {"rules": {}, "pause": self.pause, "ones_undecided": self.ones_undecided}

    @classmethod
    def from_settings(cls, settings):
        return cls(settings["pause"], settings["ones_undecided"])

    def play(self, indices, budget):
        time.sleep(self.pause * len(indices))
        pips = pips_of(self.seed, indices)
        # As a kernel that is told to stop: what it returns then is rubbish.
        return {"pips": pips * 0 if budget.spent() else pips}

    def tally(self, indices, rows):
        tally = Tally(len(indices))
        tally.count("sixes", rows["pips"] == 6)
        tally.observe("pips", rows["pips"])
        tally.rank("highest", rows["pips"], np.arange(indices.start, indices.stop))
        return tally

    def estimate(self, tally):
        undecided = tally.histograms["pips"][1] if self.ones_undecided else 0
        return share(tally.counts["sixes"], tally.games, undecided)

    def summary(self, tally):
        return {"sixes": tally.counts["sixes"], "interval": list(self.estimate(tally).interval)}

    def columns(self):
        return {"index": int, "pips": int}

    def records(self, indices, rows):
        for index, pips in zip(indices, rows["pips"].tolist(), strict=True):
            yield {"index": index, "pips": pips}


def expected_records(games, seed=1):
    pips = pips_of(seed, range(games)).tolist()
    return [{"index": index, "pips": pips[index]} for index in range(games)]
