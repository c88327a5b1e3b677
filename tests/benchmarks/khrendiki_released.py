"""Today's Khrendiki players against the released ones, both inside one kernel.

The released package is imported under another name. Its deals are laid out in memory as today's.
"""

import importlib
import shutil
import sys
from functools import cache
from pathlib import Path

import numba
import numpy as np

from podarki.solvers.estimates import mean
from podarki.solvers.khrendiki import Setup
from podarki.solvers.khrendiki.core import rules
from podarki.solvers.khrendiki.core.dealing import apply_setup, lay_out, shuffle
from podarki.solvers.khrendiki.players.context import new_context
from podarki.solvers.khrendiki.players.dispatch import choose
from podarki.solvers.khrendiki.players.names import player_code
from tests.benchmarks.harness import unpack

RELEASE = "ddbc4e1"


@cache
def released(module):
    unpacked = Path(unpack(RELEASE))
    folder, partial = unpacked / "renamed", unpacked / "renaming"
    if not folder.exists():
        copy = partial / "released/solvers"
        shutil.copytree(unpacked / "podarki/solvers", copy, dirs_exist_ok=True)
        for source in copy.rglob("*.py"):
            source.write_text(source.read_text().replace("podarki.solvers", "released.solvers"))
        partial.rename(folder)
    sys.path.append(str(folder))
    return importlib.import_module(f"released.solvers.{module}")


@cache
def _kernel():
    released_choice = released("khrendiki.choosing").choose

    @numba.njit
    def play(deal, choices, context, player, old_deal, old_choices, mind, old_player, seed, shares):
        flag = np.zeros(1, np.int64)
        for index in range(len(shares)):
            for first in range(2):
                shuffle(deal, seed, index, 0)
                lay_out(deal, first)
                while not deal.over:
                    if deal.seat == 0:
                        action = choose(player, deal, choices, context, flag)
                    else:
                        action = released_choice(old_player, old_deal, old_choices, mind, flag)
                    rules.play(deal, action)
                shares[index] += rules.share_of(deal, 0) / 2

    return play


def against_released(player, old_player, decks, seed=1):
    """The share of deals that `player` wins, each deck being played from both seats."""
    engine, deals, choices = released("khrendiki.engine"), *_buffers()
    apply_setup(deals[0], Setup())
    mind = released("khrendiki.choosing").mind_for([1], released("khrendiki").Setup(), None)
    ours = deals[0], choices[0], new_context(Setup(), None), player_code(player)
    old_code = released("khrendiki.players").player_code(old_player)
    theirs = _viewed(deals, engine.DEAL), _viewed(choices, engine.CHOICES), mind, old_code
    shares = np.zeros(decks)
    _kernel()(*ours, *theirs, seed, shares)
    return mean(shares.sum(), (shares**2).sum(), decks, (0, 1))


def _buffers():
    return rules.DealState.zeros(1), rules.ActionList.zeros(1)


def _viewed(structs, layout):
    offsets = [[field[1] for field in each.fields.values()] for each in (structs.dtype, layout)]
    assert offsets[0] == offsets[1], "the layout has changed since the release"
    return structs.view(np.uint8).view(layout)[0]
