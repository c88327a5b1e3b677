"""The public names, signatures, commands and options, and what would break their users.

After a release, `python -m tests.released.surface` pins what it added. Then drop the
signatures' entries from `corrections.json`.
"""

import dataclasses
import enum
import importlib
import inspect
import pkgutil
import re
import tempfile

import click

from podarki.analysis import runner
from podarki.analysis.chess.odds import rollouts
from podarki.analysis.khrest.graphs import move_graph
from podarki.analysis.store import Store
from podarki.cli.main import podarki
from podarki.solvers import chess, khrest
from tests.released import pinned

NAMED_IN_THE_MANUAL = {
    "solvers.budget": "Budget",
    "solvers.card_reader": "read_cards",
    "solvers.cards": "card_names",
    "solvers.records": "IllegalError InvalidError PodarkiError Record",
    "analysis.chess.experiments": "Duel",
    "analysis.chess.odds": "rollouts",
    "analysis.claims": "examine",
    "analysis.khrendiki.experiments": "Deals Matches",
    "analysis.khrendiki.figures": "mean_score scores set_rate win_rate win_rate_by_turn",
    "analysis.khrest.experiments": "SolvedDeals",
    "analysis.khrest.graphs": "move_graph",
    "analysis.khrest.series": "Series",
    "analysis.lab": "Lab",
    "analysis.runner": "resume run start",
    "analysis.store": "Store",
}
PROTOCOLS = ("__enter__", "__exit__", "__iter__", "__len__", "__getitem__", "__contains__")
POSITIONAL = ("positional_only", "positional_or_keyword")


def _value(value):
    """Not its `repr`, which is free to improve."""
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.name[0] != "_"]
        return {name: _value(getattr(value, name)) for name in names}
    if isinstance(value, tuple | list):
        return [_value(item) for item in value]
    if isinstance(value, bytes):
        return value.hex()
    return value if isinstance(value, str | int | float | None) else "<object>"


def _parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name.lower()}
        | ({} if each.default is each.empty else {"default": _value(each.default)})
        for each in inspect.signature(function).parameters.values()
        if each.name != "self" and (each.name[0] != "_" or each.kind is each.VAR_POSITIONAL)
    ]


def _members(cls):
    """A field, a property and an attribute are all read alike, so one may become another."""
    members = {}
    for base in reversed(cls.__mro__):
        if not base.__module__.startswith("podarki"):
            continue
        names = [*inspect.get_annotations(base), *vars(base)]
        if "__init__" in vars(base) and not dataclasses.is_dataclass(base):
            names += re.findall(r"self\.(\w+)(?=(?:, self\.\w+)*(?:: .*)? = )", _source(base))
        for name in names:
            if name[0] != "_" or name in PROTOCOLS:
                member = getattr(cls, name, None)
                is_method = inspect.isfunction(member) or inspect.ismethod(member)
                members[name] = {"parameters": _parameters(member)} if is_method else {}
    if issubclass(cls, enum.Enum):
        members |= {name: {"value": each.value} for name, each in cls.__members__.items()}
    return dict(sorted(members.items()))


def _source(cls):
    return inspect.getsource(cls.__init__) if inspect.isfunction(cls.__init__) else ""


def describe(thing):
    if not callable(thing):
        return {"value": _value(thing)}
    if inspect.isclass(thing) and issubclass(thing, enum.Enum):
        return {}
    described = {"parameters": _parameters(thing)}
    if inspect.isclass(thing) and issubclass(thing, Exception):
        described["bases"] = {base.__name__: True for base in thing.__mro__[1:-2]}
    return described


def _results():
    """Values whose classes have no public import path, by the calls that give them."""
    deal = khrest.Position.of(khrest.numbered_deal(1, 8))
    game = chess.read_pgn("1. e4 {[%dice 6,1]} *")
    experiment = rollouts(game.start, ("random", "random"))
    with tempfile.TemporaryDirectory() as folder, Store(f"{folder}/runs.sqlite") as store:
        run = runner.start(store, experiment, 1, jobs=1)
    return {
        "khrest.odds()": khrest.odds(deal),
        "khrest.odds().win": khrest.odds(deal).win,
        "khrest.play_blind()": khrest.play_blind(deal),
        "khrest.review()": khrest.review(deal, []),
        "chess.review().rolls[]": chess.review(game, 1).rolls[0],
        "chess.review().rolls[].loss": chess.review(game, 1).rolls[0].loss,
        "move_graph()": move_graph(deal, 10),
        "rollouts()": experiment,
        "runner.run()": run.tally,
        "runner.run().histograms[]": run.tally.histograms["rolls"],
        "Store.run()": run,
        "Store.entry()": run.entry,
    }


def library():
    paths = [
        f"solvers.{game}:{name}"
        for game in pinned.GAMES
        for name in importlib.import_module(f"podarki.solvers.{game}").__all__
    ]
    paths += [f"{m}:{name}" for m, names in NAMED_IN_THE_MANUAL.items() for name in names.split()]
    found = {}
    for path in paths:
        thing = pkgutil.resolve_name(f"podarki.{path}")
        found[path] = describe(thing)
        if inspect.isclass(thing):
            found |= {f"{path}.{name}": each for name, each in _members(thing).items()}
    for call, result in _results().items():
        found |= {f"{call}.{name}": each for name, each in _members(type(result)).items()}
    return found


def _click_parameter(parameter):
    default = _value(parameter.default) if not isinstance(parameter.default, enum.Enum) else None
    described = {"required": parameter.required, "values": parameter.nargs}
    if isinstance(parameter, click.Option):
        described |= {"flag": parameter.is_flag, "repeats": parameter.multiple}
    if default not in (None, "<object>") and default is not False:
        described["default"] = default
    if isinstance(parameter.type, click.Choice):
        described["choices"] = dict.fromkeys(parameter.type.choices, True)
    return described


def commands(command=podarki, path="podarki"):
    context, found = click.Context(command), {path: {}}
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for place, argument in enumerate(arguments, 1):
        found[f"{path} <{place}>"] = _click_parameter(argument)
    for option in command.params:
        if isinstance(option, click.Option):
            for spelling in (*option.opts, *option.secondary_opts):
                found[f"{path} {spelling}"] = _click_parameter(option)
    for entry in getattr(command, "entries", ()):
        found |= commands(command.get_command(context, entry.name), f"{path} {entry.name}")
        found[f"{path} {entry.name}"] = {"russian": entry.russian}
    return found


def _parameter_breaks(old, new, path):
    found, by_name = [], {each["name"]: each for each in new}
    for place, was in enumerate(old):
        if was["kind"].startswith("var_"):
            if was["kind"] not in [each["kind"] for each in new]:
                found.append(f"{path} no longer takes *{was['name']}")
        elif (now := by_name.get(was["name"])) is None:
            found.append(f"{path} lost its parameter {was['name']}")
        elif now["kind"] not in (was["kind"], "positional_or_keyword"):
            found.append(f"{path} takes {was['name']} in another way")
        elif was["kind"] in POSITIONAL and new.index(now) != place:
            found.append(f"{path} takes {was['name']} in another place")
        elif "default" in was:
            found += pinned.differences({"default": was["default"]}, now, f"{path}/{was['name']}")
    added = [each for each in new if each["name"] not in [was["name"] for was in old]]
    return found + [
        f"{path} requires a new parameter {each['name']}"
        for each in added
        if "default" not in each and not each["kind"].startswith("var_")
    ]


def breaks(released, current):
    """What a program that was written for `released` would trip over."""
    found = [f"{path} is gone" for path in released if path not in current]
    for path, now in current.items():
        was = dict(released.get(path, {}))
        if "parameters" in was and "parameters" in now:
            found += _parameter_breaks(was.pop("parameters"), now["parameters"], path)
        elif "parameters" in now and path in released:
            found.append(f"{path} must now be called")
        # An old command may not come to require what it did not.
        command_is_old = path.rpartition(" ")[0] in released
        if now.get("required") and not was.get("required") and command_is_old:
            found.append(f"{path} is now required")
        was.pop("required", None)
        found += pinned.differences(was, now, path)
    return found


PARTS = {"library": library, "commands": commands}

if __name__ == "__main__":
    for part, survey in PARTS.items():
        name, current = f"signatures/{part}.json", survey()
        if broken := breaks(pinned.read_corrected(name), current):
            raise SystemExit("\n".join(broken))
        pinned.write(name, current, levels=1)
