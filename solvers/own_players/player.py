"""A player of one's own, which stands wherever the name of one of ours does."""

import importlib
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Any, Self

from podarki.solvers.games import Roster
from podarki.solvers.interface import Player
from podarki.solvers.own_players import sources
from podarki.solvers.records import InvalidError, PodarkiError

_LONGEST_NAME = 1000
_LONGEST_SHOWN = 80


class OwnPlayer(str):
    """Its name, which knows its code. No code runs before `load`."""

    file: str | None = None
    digest: str | None = None
    """Of its source. Once it is known, any other source is refused."""
    trusted = True
    """False for one that came from a store or a saved game, until the user says so."""
    given: Player | None = None
    """The callable, if it was not given by name."""
    _source: bytes | None = None
    _loaded: Player | None = None

    @classmethod
    def named(cls, name: str) -> Self:
        player = cls(name)
        if player._place.endswith(".py"):
            player.file = os.path.abspath(os.path.expanduser(player._place))
        return player

    @classmethod
    def stored(cls, name: str, source: Mapping[str, Any]) -> Self:
        """From its name and its `source_json`."""
        player = cls(name)
        file, digest = source.get("file"), source.get("sha256")
        player.file = file if isinstance(file, str) else None
        player.digest, player.trusted = str(digest), False
        return player

    @classmethod
    def of(cls, function: Player) -> Self:
        """Named so that it can be loaded again, if it stands at the top level of a module."""
        module = sys.modules.get(getattr(function, "__module__", ""))
        member = getattr(function, "__qualname__", "")
        file = getattr(module, "__file__", None)
        if module is None or sources.member_of(module, member) is not function:
            player = cls(_nickname(function))
        else:
            is_script = module.__name__ == "__main__" and str(file).endswith(".py")
            player = cls(
                f"{os.path.basename(str(file)) if is_script else module.__name__}:{member}"
            )
            source = sources.read_source(file) or sources.source_of_function(function)
            player.digest = sources.digest_of(source)
        player.file, player.given = file and os.path.abspath(file), function
        return player

    def source_json(self) -> dict[str, str | None]:
        return {"file": self.file, "sha256": self.digest}

    def __getstate__(self) -> dict[str, Any]:
        # A file's source travels with it, since another machine may not have the file.
        return {**vars(self), "_loaded": None}

    def load(self) -> Player:
        if self.given is not None:
            return self.given
        if not self.trusted:
            raise PodarkiError("player-untrusted", player=str(self))
        if self._loaded is None:
            self._loaded = self._import()
        return self._loaded

    @property
    def _place(self) -> str:
        return self.rpartition(":")[0]

    def _import(self) -> Player:
        place, member = self._place, self.rpartition(":")[2]
        if not place:
            raise InvalidError("player-nameless", player=str(self))
        try:
            if place.endswith(".py"):
                source = self._read_file()
                module = sources.module_from(str(self.file), source)
            else:
                self.file = sources.file_of_module(place)
                if (module_source := sources.read_source(self.file)) is not None:
                    self._pin(module_source)
                module = importlib.import_module(place)
        except (Exception, SystemExit) as error:
            if isinstance(error, _RefusedError):
                raise
            fault = sources.fault_fields(error, self.file)
            raise InvalidError("player-load", player=str(self), **fault) from error
        function: Player = sources.member_of(module, member)
        if not callable(function):
            names = [name for name, value in vars(module).items() if callable(value)]
            raise InvalidError("player-missing", place=place, name=member, names=names[:100])
        if sources.read_source(self.file) is None and self._source is None:
            self._pin(sources.source_of_function(function))
        return function

    def _read_file(self) -> bytes:
        if self._source is None:
            source = sources.read_source(self.file)
            if source is None and (source := sources.read_source(self._place)) is not None:
                self.file = os.path.abspath(self._place)  # The folder has moved.
            if source is None:
                path = self.file or self._place
                raise _RefusedError("player-file", path=path, most=sources.LARGEST_SOURCE)
            self._pin(source)
            self._source = source
        return self._source

    def _pin(self, source: bytes) -> None:
        digest = sources.digest_of(source)
        if self.digest not in (None, digest):
            raise _RefusedError("player-changed", player=str(self))
        self.digest = digest


class _RefusedError(InvalidError):
    """Ours, as against an error that the player's module raises while it loads."""


def has_own_form(name: str) -> bool:
    place, _, member = name.rpartition(":")
    is_place = place.endswith(".py") or _is_dotted(place)
    return len(name) <= _LONGEST_NAME and name.isprintable() and is_place and _is_dotted(member)


def own_player(player: str | Player, roster: Roster) -> OwnPlayer | None:
    """None for any other name, which is the roster's to accept or to refuse."""
    if isinstance(player, OwnPlayer):
        return player
    if callable(player):
        return OwnPlayer.of(player)
    if not isinstance(player, str):
        raise InvalidError("player-form", name=repr(player)[:_LONGEST_SHOWN])
    name = player.strip()
    if name.partition(":")[0].lower() in (*roster.plain, *roster.numbered):
        return None
    if has_own_form(name):
        return OwnPlayer.named(name)
    if name.endswith(".py") or ".py:" in name:
        raise InvalidError("player-form", name=name[:_LONGEST_SHOWN])
    return None


def player_name(player: str | Player, roster: Roster) -> str:
    """The stored name of one of ours, or an `OwnPlayer`."""
    return own_player(player, roster) or str(roster.parse(str(player)))


def own_players_in(value: object) -> Iterator[OwnPlayer]:
    """At any depth of lists and mappings."""
    if isinstance(value, OwnPlayer):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from own_players_in(item)


def _is_dotted(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


def _nickname(function: Player) -> str:
    """Two closures of one function, or two objects of one class, must not share a name."""
    import cloudpickle

    try:
        contents = cloudpickle.dumps(function)
    except Exception:
        contents = str(id(function)).encode()
    named = getattr(function, "func", function)  # a partial's
    return f"{getattr(named, '__name__', type(named).__name__)}#{sources.digest_of(contents)[:8]}"
