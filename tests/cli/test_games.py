"""What the games declare is there, is of the right kind, and is all that they have."""

import importlib
import inspect
import pkgutil

import pytest

from podarki.analysis.chess.sampling import Blockades, Worths
from podarki.analysis.experiment import Experiment
from podarki.analysis.games import part_of
from podarki.cli.commands import Command
from podarki.solvers.games import GAMES

NEVER_STORED = {Blockades, Worths}
every_game = pytest.mark.parametrize("game", GAMES)


def values_in(package):
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        yield from vars(importlib.import_module(module.name)).values()


@every_game
def test_every_command_is_declared_under_its_own_name(game):
    commands = {each for each in values_in(f"podarki.cli.{game}") if isinstance(each, Command)}
    group = part_of("cli", game).group
    assert group.name == game
    assert {group.get_command(None, each.name) for each in group.entries} == commands - {group}


@every_game
def test_every_experiment_is_declared(game):
    classes = filter(inspect.isclass, values_in(f"podarki.analysis.{game}"))
    experiments = {
        each for each in classes if issubclass(each, Experiment) and "kind" in vars(each)
    }
    declared = {f"podarki.analysis.{game}.{name}" for name in part_of("analysis", game).EXPERIMENTS}
    assert {each.__module__ for each in experiments - NEVER_STORED} == declared
    assert {each.kind.partition(".")[0] for each in experiments} == {game}


@every_game
def test_every_claim_and_result_has_its_words(game):
    words, claims = part_of("cli", game, "results"), part_of("analysis", game, "results").CLAIMS
    assert {claim.name for claim in claims} == set(words.CLAIMS)
    assert set(part_of("analysis", game, "results").TOPICS) == set(words.SECTIONS)
