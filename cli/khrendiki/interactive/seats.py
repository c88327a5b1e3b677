"""Who sits at a table: people, and our players."""

from collections.abc import Sequence
from itertools import zip_longest

from podarki.cli.language import _
from podarki.cli.table.talk import HUMAN, HUMAN_WORDS, level_name, level_of
from podarki.solvers.khrendiki.simple_players import plain_name
from podarki.solvers.own_players.player import OwnPlayer
from podarki.solvers.records import InvalidError

PLAYER_OF_LEVEL = {"easy": "random", "normal": "greedy", "hard": "mc:1000"}
_LONGEST_NAME = 24


def is_computer(name: str) -> bool:
    if isinstance(name, OwnPlayer):
        return True
    try:
        plain_name(name)
    except InvalidError:
        return False
    return True


def people(names: Sequence[str]) -> list[str]:
    """The names, which must be told apart when they are typed."""
    for name in names:
        if (
            not (0 < len(name) <= _LONGEST_NAME and name.isprintable())
            or name.isdecimal()
            or ":" in name
        ):
            raise InvalidError("khrendiki-name", name=name[:40], longest=_LONGEST_NAME)
        if name != HUMAN and sum(other.casefold() == name.casefold() for other in names) > 1:
            raise InvalidError("khrendiki-name-twice", name=name)
    return list(names)


def people_and_players(names: Sequence[str]) -> list[str]:
    """A person's name has a capital letter first, so a mistyped player is not taken for one."""
    seated: list[str] = []
    for name in names:
        if isinstance(name, OwnPlayer):  # Only a terminal's command makes one; a page sends text.
            seated.append(name)
        elif name.lower() in HUMAN_WORDS:
            seated.append(HUMAN)
        elif level := level_of(name):
            seated.append(PLAYER_OF_LEVEL[level])
        elif name[:1].isupper() and not is_computer(name) and ":" not in name:
            seated.append(name)
        else:
            try:
                seated.append(plain_name(name))
            except InvalidError as error:
                raise InvalidError(error.reason.code, **error.reason.fields, people=True) from None
    people([name for name in seated if not is_computer(name)])
    return seated


def levels(typed: Sequence[str]) -> list[str | None]:
    """By seat, the level that a player was asked for by. Our usual opponent is the hard one."""
    return ["hard" if name == PLAYER_OF_LEVEL["hard"] else level_of(name) for name in typed]


def labels(players: Sequence[str], levels: Sequence[str | None] = ()) -> list[str]:
    """What each seat is called. Namesakes get their seats' numbers, from 1."""
    names = [level_name(level) if level else name for name, level in zip_longest(players, levels)]

    def label(number: int, name: str) -> str:
        if names.count(name) == 1:
            return _("You") if name == HUMAN else name
        return _("Player {n}").format(n=number) if name == HUMAN else f"{name} ({number})"

    return [label(number, name) for number, name in enumerate(names, 1)]
