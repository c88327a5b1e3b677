"""`podarki runs`, and what every game's `batch` shares."""

from podarki.cli.commands import Group, Subcommand
from podarki.cli.language import N_

group = Group(
    "runs",
    "podarki runs list",
    __name__,
    [
        Subcommand("list", "список", "commands", N_("List the stored runs and graphs.")),
        Subcommand(
            "show",
            "показать",
            "commands",
            N_("Show a run's figures, for the games finished so far."),
        ),
        Subcommand("resume", "продолжить", "commands", N_("Finish an interrupted run.")),
        Subcommand(
            "extend",
            "дополнить",
            "commands",
            N_("Play more games in a run, until it has N in all."),
        ),
        Subcommand(
            "top",
            "рекорды",
            "explore",
            N_("List a run's notable games: the highest, or the lowest, by some measure."),
        ),
        Subcommand(
            "replay",
            "повтор",
            "explore",
            N_("Go through one game of a run, or of its export, as text or as a page."),
        ),
        Subcommand("compare", "сравнить", "explore", N_("Measure how run A differs from run B.")),
        Subcommand(
            "export",
            "выгрузить",
            "commands",
            N_("Write out a run's rows in index order, or a stored graph."),
        ),
        Subcommand(
            "report",
            "отчёт",
            "commands",
            N_("Write a run's tables, plots and settings to a file."),
        ),
        Subcommand("delete", "удалить", "commands", N_("Delete a run or a graph from the store.")),
    ],
)
