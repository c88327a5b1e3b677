"""`podarki khrest`."""

from podarki.cli.commands import Group, Lazy
from podarki.cli.language import N_

COMMANDS: list[Lazy] = []

group = Group(
    "khrest",
    N_("Khrest, a patience on five piles."),
    "podarki khrest solve --deal 1",
    COMMANDS,
)
