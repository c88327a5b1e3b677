"""Players of one's own in stored settings: their names and digests, never their code."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

from podarki.solvers.own_players.player import OwnPlayer, has_own_form, own_players_in
from podarki.solvers.own_players.processes import running_players

_SOURCES = "own_players"
_SEATING = ("player", "players")


def has_sources(settings: Mapping[str, Any]) -> bool:
    return _SOURCES in settings


def with_sources(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings to store. Their players must have been loaded."""
    sources = {str(player): player.source_json() for player in own_players_in(settings)}
    return {**settings, _SOURCES: sources} if sources else dict(settings)


def with_untrusted_players(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse. None of these players loads until it is trusted."""
    stored = settings.get(_SOURCES)
    listed = stored.items() if isinstance(stored, Mapping) else ()
    sources = {name: source for name, source in listed if isinstance(source, Mapping)}

    def restored(value: Any, is_seating: bool) -> Any:
        if isinstance(value, Mapping):
            return {key: restored(item, key in _SEATING) for key, item in value.items()}
        if isinstance(value, list):
            return [restored(item, is_seating) for item in value]
        if is_seating and type(value) is str and (value in sources or has_own_form(value.strip())):
            return OwnPlayer.stored(value, sources.get(value, {}))
        return value

    return {key: restored(value, key in _SEATING) for key, value in settings.items()}


def running_if_trusted(settings: Mapping[str, Any], trusted: bool) -> AbstractContextManager[None]:
    """`running_players` for those of these settings, who are refused without the user's word."""
    players = list(own_players_in(settings))
    for player in players:
        player.trusted = trusted
    return running_players(players)


def load_if_trusted(settings: Mapping[str, Any], trusted: bool) -> None:
    with running_if_trusted(settings, trusted):
        pass
