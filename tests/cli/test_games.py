"""What the games declare is there, is of the right kind, and is all that they have."""

import importlib
import inspect
import pkgutil

import pytest

from podarki.analysis.chess.checks import Blockades
from podarki.analysis.experiment import Experiment
from podarki.analysis.games import analysis_of
from podarki.cli.framework.commands import Command
from podarki.cli.games import cli_of
from podarki.solvers.games import GAMES
from podarki.solvers.house_rules import HouseRules

NEVER_STORED = {Blockades}
every_game = pytest.mark.parametrize("game", GAMES)


def values_in(package):
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        yield from vars(importlib.import_module(module.name)).values()


@every_game
def test_every_command_is_declared_under_its_own_name(game):
    commands = {each for each in values_in(f"podarki.cli.{game}") if isinstance(each, Command)}
    group = cli_of(game).group
    assert group.name == game
    assert {each.name: each.load() for each in group.entries} == {c.name: c for c in commands}


def test_a_command_has_one_russian_name_in_every_game():
    names = {(each.name, each.russian) for game in GAMES for each in cli_of(game).group.entries}
    assert len(names) == len(dict(names))


@every_game
def test_every_experiment_is_declared(game):
    classes = filter(inspect.isclass, values_in(f"podarki.analysis.{game}"))
    experiments = {
        each for each in classes if issubclass(each, Experiment) and "kind" in vars(each)
    }
    assert {each.load() for each in analysis_of(game).experiments} == experiments - NEVER_STORED
    assert {each.kind.partition(".")[0] for each in experiments} == {game}


@every_game
def test_every_claim_and_result_has_its_words(game):
    analysis, cli = analysis_of(game), cli_of(game)
    assert {claim.name for claim in analysis.claims.load()} == set(cli.claims.load())
    assert set(analysis.results) == set(cli.sections.load())
    for topic, measure in analysis.results.items():
        assert measure.load().__module__.startswith(f"podarki.analysis.{game}.")
        assert measure.load().__name__ == topic.replace("-", "_")


@every_game
def test_the_rest_is_the_games_own(game):
    rules, cli = analysis_of(game).rules.load(), cli_of(game)
    assert issubclass(rules, HouseRules)
    assert rules is importlib.import_module(f"podarki.solvers.{game}").Rules
    for declared in (cli.words, cli.exhibits, cli.players):
        assert declared.path.startswith(f"podarki.cli.{game}.")
    assert all(isinstance(entry, str) or callable(entry) for entry in cli.words.load().values())
    assert len(inspect.signature(cli.exhibits.load()).parameters) == 2
    assert {type(how) for how in cli.players.load().values()} == {str}
