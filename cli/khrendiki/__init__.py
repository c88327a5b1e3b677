"""`podarki khrendiki`."""

from podarki.cli.commands import Group, Lazy
from podarki.cli.language import N_

COMMANDS: list[Lazy] = []

group = Group(
    "khrendiki",
    N_("Khrendiki-Mumuliki, a card game for 2 to 8 players."),
    "podarki khrendiki rules",
    COMMANDS,
)
