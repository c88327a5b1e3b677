"""`podarki runs`, and what every game's `batch` shares."""

from podarki.cli.commands import Group
from podarki.cli.language import N_

COMMANDS = {
    "list": ("commands", N_("List the stored runs and graphs.")),
    "show": ("commands", N_("Show a run's figures, for the games finished so far.")),
    "resume": ("commands", N_("Finish an interrupted run.")),
    "extend": ("commands", N_("Play more games in a run, until it has N in all.")),
    "top": (
        "explore",
        N_("List a run's notable games: the highest, or the lowest, by some measure."),
    ),
    "replay": (
        "explore",
        N_("Go through one game of a run, or of its export, as text or as a page."),
    ),
    "compare": ("explore", N_("Measure how run A differs from run B.")),
    "export": ("commands", N_("Write out a run's rows in index order, or a stored graph.")),
    "report": ("commands", N_("Write a run's tables, plots and settings to a file.")),
    "delete": ("commands", N_("Delete a run or a graph from the store.")),
}
group = Group("runs", "podarki runs list", __name__, COMMANDS)
