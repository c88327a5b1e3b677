"""Players of one's own: how they are named, loaded, stored, trusted, and run on all cores."""

import ast
import hashlib
import importlib.util
import inspect
import marshal
import os
import pickle
import re
import reprlib
import site
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, Self, TypeVar, cast

import numpy as np

from podarki.solvers import processes
from podarki.solvers.budget import Budget
from podarki.solvers.games import Roster
from podarki.solvers.interface import Entrant, Player, View, is_ours
from podarki.solvers.processes import ProcessDiedError, Processes
from podarki.solvers.records import InvalidError, PodarkiError

Task = TypeVar("Task")
Result = TypeVar("Result")

_FORM = re.compile(r"(?P<place>.+?):(?P<member>[\w.]+)(?P<arguments>(?::\w+=[^:]*)*)")
_LARGEST_SOURCE = 16 * 2**20
_LONGEST_NAME = 1000
_LONGEST_SHOWN = 80
_LONGEST_MESSAGE = 300
_SOURCES = "own_players"
_SEATING = ("player", "players")

_RUNNING = threading.RLock()
"""Held while a named player's code runs, since its imports and its output are the process's."""


@dataclass(unsafe_hash=True)
class OwnPlayer:
    """A player with the name that is shown and stored. None of its code runs before `load`."""

    name: str
    file: str | None = field(default=None, compare=False)
    digest: str | None = field(default=None, compare=False)
    """Of its source. Once it is known, any other source is refused."""
    trusted: bool = field(default=True, compare=False)
    """False for one that came from a store or a saved game, until the user says so."""
    given: Player | None = field(default=None, compare=False)
    """The callable, if it was not given by name."""
    source: bytes | None = field(default=None, compare=False, repr=False)
    """A file's travels with it, since another machine may not have the file."""
    _loaded: "_Loaded | None" = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, function: Player) -> Self:
        """Named so that it can be loaded again, if it stands at the top level of a module."""
        module = sys.modules.get(getattr(function, "__module__", ""))
        member = getattr(function, "__qualname__", "")
        file = getattr(module, "__file__", None)
        file = file and os.path.abspath(file)
        if module is None or _member_of(module, member) is not function:
            return cls(_nickname(function), file, given=function)
        is_script = module.__name__ == "__main__" and str(file).endswith(".py")
        place = os.path.basename(str(file)) if is_script else module.__name__
        source = _read_source(file) or _source_of_function(function)
        return cls(f"{place}:{member}", file, _digest_of(source), given=function)

    def __str__(self) -> str:
        return self.name

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_loaded": None}

    def __call__(
        self, view: View[Any], rng: np.random.Generator, budget: Budget | None = None
    ) -> Any:
        if self.given is not None:
            return self._answer(self.given, view, rng)
        if processes.apart is not None:
            self._check_source()
            answer = _call(processes.apart, partial(_answer_apart, self, view, rng), [self], budget)
            if answer is None:
                return view.legal_actions()[0]
            action, rng.bit_generator.state = answer
            return action
        imports, function = self._loaded or self._import()
        with imports.in_force():
            return self._answer(function, view, rng)

    def load(self, budget: Budget | None = None, pool: Processes | None = None) -> None:
        """Refuse one that cannot play, and learn its digest."""
        if self.given is not None:
            return
        self._check_source()
        if pool := pool or processes.apart:
            found = _call(pool, partial(_load_apart, self), [self], budget)
            self.file, self.digest = found or (self.file, self.digest)
        elif self._loaded is None:
            self._import()

    def _answer(self, function: Player, view: View[Any], rng: np.random.Generator) -> Any:
        try:
            return function(view, rng)
        except (Exception, SystemExit) as error:
            raise PodarkiError("player-raised", **self._fault(error)) from error

    def _check_source(self) -> re.Match[str]:
        """All that can be checked with no code run. Gives the parts of its name."""
        if not self.trusted:
            raise PodarkiError("player-untrusted", player=self.name)
        if (parts := _FORM.fullmatch(self.name)) is None:
            raise InvalidError("player-nameless", player=self.name)
        if parts["place"].endswith(".py") and self.source is None:
            typed = os.path.abspath(os.path.expanduser(parts["place"]))
            source = _read_source(self.file)
            if source is None and (source := _read_source(typed)) is not None:
                self.file = typed  # It is new, or its folder has moved.
            if source is None:
                raise InvalidError("player-file", path=self.file or typed, most=_LARGEST_SOURCE)
            self._pin(source)
            self.source = source
        return parts

    def _import(self) -> "_Loaded":
        place, member, arguments = self._check_source().groups()
        if self.source is not None:
            with self._loading():
                imports, module = _module_from(str(self.file), self.source)
        else:
            imports = _Imports(None)
            with self._loading(), imports.in_force():
                self.file = _file_of_module(place)
            if (source := _read_source(self.file)) is not None:
                self._pin(source)
            with self._loading(), imports.in_force():
                module = importlib.import_module(place)
        function = _member_of(module, member)
        if not callable(function):
            names = [name for name, value in vars(module).items() if callable(value)]
            raise InvalidError("player-missing", place=place, name=member, names=names[:100])
        if self.source is None and _read_source(self.file) is None:
            self._pin(_source_of_function(function))
        if keywords := _keywords(arguments):
            with self._loading():
                inspect.signature(function, follow_wrapped=False).bind_partial(**keywords)
        self._loaded = imports, partial(function, **keywords)
        return self._loaded

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            raise InvalidError("player-load", **self._fault(error)) from error

    def _pin(self, source: bytes) -> None:
        digest = _digest_of(source)
        if self.digest not in (None, digest):
            raise InvalidError("player-changed", player=self.name)
        self.digest = digest

    def _fault(self, error: BaseException) -> dict[str, Any]:
        """What a traceback would say, in short: the error, and the last line of its file in it."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.file]
        if isinstance(error, SyntaxError) and error.filename == self.file:
            lines.append(error.lineno)
        message = traceback.format_exception_only(error)[-1].strip()[:_LONGEST_MESSAGE]
        return {"player": self.name, "error": message, "line": lines[-1] if lines else None}


def own_player(player: str | Player, roster: Roster) -> OwnPlayer | None:
    """None for any other name, which is the roster's to accept or to refuse."""
    if callable(player):
        return player if isinstance(player, OwnPlayer) else OwnPlayer.of(player)
    if not isinstance(player, str):
        raise InvalidError("player-form", name=repr(player)[:_LONGEST_SHOWN])
    name = player.strip()
    if name.partition(":")[0].lower() in (*roster.plain, *roster.numbered):
        return None
    if has_own_form(name):
        return OwnPlayer(name)
    if name.endswith(".py") or ".py:" in name:
        raise InvalidError("player-form", name=name[:_LONGEST_SHOWN])
    return None


def entrant(player: str | Player, roster: Roster) -> Entrant:
    """The player that a user means by a name or a callable."""
    return own_player(player, roster) or str(roster.parse(str(player)))


def own_players_in(value: object) -> Iterator[OwnPlayer]:
    """At any depth of lists and mappings."""
    if isinstance(value, OwnPlayer):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from own_players_in(item)


def has_own_form(name: str) -> bool:
    parts = _FORM.fullmatch(name) if len(name) <= _LONGEST_NAME and name.isprintable() else None
    if parts is None or not _is_dotted(parts["member"]):
        return False
    return parts["place"].endswith(".py") or _is_dotted(parts["place"])


def _is_dotted(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


def _keywords(arguments: str) -> dict[str, Any]:
    """Of `:KEY=VALUE:KEY=VALUE`. A value is a Python literal, or else text."""
    keywords = dict(argument.split("=", 1) for argument in arguments.split(":")[1:])
    for key, value in keywords.items():
        with suppress(ValueError, SyntaxError, TypeError):
            keywords[key] = ast.literal_eval(value)
    return keywords


def _nickname(function: Player) -> str:
    """Two closures of one function, or two objects of one class, must not share a name."""
    import cloudpickle

    try:
        contents = cloudpickle.dumps(function)
    except Exception:
        contents = str(id(function)).encode()
    named = getattr(function, "func", function)  # a partial's
    return f"{getattr(named, '__name__', type(named).__name__)}#{_digest_of(contents)[:8]}"


def _digest_of(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()


def _read_source(file: str | None) -> bytes | None:
    """None unless it is an ordinary file, of a size that source code has."""
    with suppress(OSError, ValueError):
        if file is not None and os.path.isfile(file) and os.path.getsize(file) <= _LARGEST_SOURCE:
            return Path(file).read_bytes()
    return None


def _source_of_function(function: Any) -> bytes:
    """For one that has no file, as in a notebook."""
    try:
        return inspect.getsource(function).encode()
    except (OSError, TypeError):
        code = getattr(function, "__code__", None)
        return marshal.dumps((code.co_code, code.co_names)) if code else b""


def _member_of(module: ModuleType | None, dotted: str) -> Any:
    return reduce(lambda owner, name: getattr(owner, name, None), dotted.split("."), module)


def _file_of_module(name: str) -> str | None:
    """Where the module is, here or on the path. Only its parent packages are run."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    importlib.invalidate_caches()
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None)
    spec = importlib.util.find_spec(name)
    if spec is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return spec.origin if spec.has_location else None


class _Imports:
    """A file's own path and modules, which stand in `sys` only while its code runs.

    Its modules are those of its folder, and of any that it adds to the path. Whatever is installed
    comes first and is shared, so that a user's chess.py or random.py hides nothing.
    """

    def __init__(self, folder: str | None) -> None:
        """With no folder, the imports are the process's."""
        roots = sys.prefix, sys.base_prefix, site.getusersitepackages()
        self._installed = [entry for entry in sys.path if str(entry).startswith(roots)]
        others = [entry for entry in sys.path if entry not in (*self._installed, folder)]
        self._path = None if folder is None else [*self._installed, folder, *others]
        self._searched = {*self._installed, *others}
        self._names: set[str] = set()
        self._modules: dict[str, ModuleType] = {}
        importlib.invalidate_caches()
        self._find_names()

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """What the code prints meanwhile goes to standard error, away from any JSON."""
        with _RUNNING, redirect_stdout(sys.stderr):
            if self._path is None:
                yield
                return
            path, hidden = sys.path, self._take_modules()
            sys.path = self._path
            sys.modules.update(self._modules)
            try:
                yield
            finally:
                self._path, sys.path = sys.path, path
                self._find_names()
                self._modules = self._take_modules()
                sys.modules.update(hidden)

    def _find_names(self) -> None:
        for folder in set(self._path or ()) - self._searched:
            self._searched.add(folder)
            with suppress(OSError):
                names = {inspect.getmodulename(name) or name for name in os.listdir(folder)}
                names -= {*sys.stdlib_module_names, "__main__", "podarki"}
                self._names.update(filter(self._is_own, names))

    def _is_own(self, name: str) -> bool:
        return name.isidentifier() and PathFinder.find_spec(name, self._installed) is None

    def _take_modules(self) -> dict[str, ModuleType]:
        names = [name for name in self._names if name in sys.modules]
        if packages := tuple(
            f"{name}." for name in names if hasattr(sys.modules[name], "__path__")
        ):
            names += [name for name in list(sys.modules) if name.startswith(packages)]
        return {name: sys.modules.pop(name) for name in names}


_Loaded = tuple[_Imports, Player]
_files: dict[str, tuple[_Imports, ModuleType]] = {}


def _module_from(file: str, source: bytes) -> tuple[_Imports, ModuleType]:
    """Runs these very bytes, once in a process, and not as `__main__`."""
    script = sys.modules["__main__"]
    if os.path.abspath(getattr(script, "__file__", None) or os.curdir) == file:
        return _Imports(None), script
    name = "_player_" + _digest_of(os.fsencode(file) + source)[:16]
    with _RUNNING:
        if name not in _files:
            imports, module = _Imports(os.path.dirname(file)), ModuleType(name)
            sys.modules[name], module.__file__ = module, file
            with imports.in_force():
                exec(compile(source, file, "exec", dont_inherit=True), vars(module))
            _files[name] = imports, module
        return _files[name]


def has_sources(settings: Mapping[str, Any]) -> bool:
    return _SOURCES in settings


def with_sources(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings as JSON: a player's name and digest, never its code. It must have loaded."""
    players = own_players_in(settings)
    sources = {one.name: {"file": one.file, "sha256": one.digest} for one in players}
    return {**_with_names(settings), _SOURCES: sources} if sources else dict(settings)


def _with_names(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_names(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_names, value))
    return value.name if isinstance(value, OwnPlayer) else value


def with_untrusted_players(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `with_sources`. None of these players loads until it is trusted."""
    stored = settings.get(_SOURCES)
    listed = stored.items() if isinstance(stored, Mapping) else ()
    sources = {name: source for name, source in listed if isinstance(source, Mapping)}

    def restored(value: Any, is_seating: bool) -> Any:
        if isinstance(value, Mapping):
            return {key: restored(item, key in _SEATING) for key, item in value.items()}
        if isinstance(value, list):
            return [restored(item, is_seating) for item in value]
        if is_seating and type(value) is str and (value in sources or has_own_form(value.strip())):
            file, digest = map(sources.get(value, {}).get, ("file", "sha256"))
            return OwnPlayer(value, file if isinstance(file, str) else None, str(digest), False)
        return value

    return {key: restored(value, key in _SEATING) for key, value in settings.items()}


def load_if_trusted(settings: object, trusted: bool, budget: Budget | None = None) -> None:
    """Load the players that are anywhere in the settings, or refuse them."""
    for player in own_players_in(settings):
        player.trusted = trusted
        player.load(budget)


@contextmanager
def on_all_cores(
    job: Callable[[Task, Budget], Result], players: object, jobs: int, budget: Budget
) -> Iterator[Callable[[Task], Result | None]]:
    """The job, for `jobs` threads to call. It gives None if the budget ended it in a process.

    Python holds the GIL, so if `players` holds one's own, each thread waits for a process.
    """
    own = list(own_players_in(players))
    if not own or (jobs == 1 and processes.apart is None):
        for player in own:
            player.load(budget)
        yield lambda task: job(task, budget)
        return
    with closing(Processes(jobs)) as pool:
        for player in own:
            player.load(budget, processes.apart and pool)
        work = partial(_work, pickled(job, own), own_names(own))
        yield lambda task: _call(pool, partial(work, task), own, budget)


def pickled(value: object, players: object) -> bytes:
    """A value that holds these players, for another process."""
    import cloudpickle

    try:
        return cast(bytes, cloudpickle.dumps(value))
    except Exception as error:
        raise _not_portable(own_names(players), error) from error


def own_names(players: object) -> list[str]:
    return sorted({player.name for player in own_players_in(players)})


def _not_portable(names: list[str], error: Exception) -> PodarkiError:
    return PodarkiError("player-not-portable", players=names, error=repr(error)[:_LONGEST_MESSAGE])


def _call(
    pool: Processes, job: Callable[[], Result], players: list[OwnPlayer], budget: Budget | None
) -> Result | None:
    try:
        return pool.call(job, (budget or Budget()).spent)
    except ProcessDiedError as death:
        raise PodarkiError("player-died", players=own_names(players), status=death.status) from None


_unpickled = lru_cache(1)(pickle.loads)


def _work(job: bytes, names: list[str], task: object) -> Any:
    try:
        work = _unpickled(job)
    except Exception as error:
        raise _not_portable(names, error) from None
    return work(task, Budget())


def _load_apart(player: OwnPlayer) -> tuple[str | None, str | None]:
    player.load()
    return player.file, player.digest


class _Shown(str):
    """Stands for an answer that is no action, and whose class the asking process may lack."""

    def __repr__(self) -> str:
        return str(self)


def _answer_apart(player: OwnPlayer, view: View[Any], rng: np.random.Generator) -> tuple[Any, Any]:
    action = player(view, rng)
    return action if is_ours(action) else _Shown(reprlib.repr(action)), rng.bit_generator.state
