"""`podarki chess`."""

from podarki.cli.commands import Group, Lazy
from podarki.cli.language import N_

COMMANDS: list[Lazy] = []

group = Group(
    "chess",
    N_("Stochastic chess: chess with dice and a bank."),
    "podarki chess rules",
    COMMANDS,
)
