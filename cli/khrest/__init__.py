"""`podarki khrest`."""

from podarki.cli.commands import Group, Subcommand
from podarki.cli.language import N_

TITLE = N_("Khrest")
COMMAND = Subcommand("khrest", "хрест", "khrest", N_("Khrest, a patience on five piles."))

group = Group(
    "khrest",
    "podarki khrest solve --deal 1",
    __name__,
    [
        Subcommand("rules", "правила", "rules", N_("Explain the game and its house rules.")),
        Subcommand(
            "deal",
            "расклад",
            "rules",
            N_("List a numbered deal's cards, in the order that they are turned."),
        ),
        Subcommand(
            "solve",
            "решить",
            "solving",
            N_("Say whether a deal or a position can be won, and show how."),
        ),
        Subcommand(
            "rate",
            "сложность",
            "solving",
            N_(
                "Say how hard a deal is: the length of its solution, and its percentile among the "
                "deals of that deck and rules."
            ),
        ),
        Subcommand(
            "verify",
            "проверить",
            "rules",
            N_("Check moves against the rules, and say whether they win."),
        ),
        Subcommand(
            "hint",
            "совет",
            "solving",
            N_("Say what to do next, without looking at the stock."),
        ),
        Subcommand(
            "odds",
            "шансы",
            "solving",
            N_("Give a blind player's chance of winning, over the orders of the unseen cards."),
        ),
        Subcommand(
            "puzzle", "задачи", "tables", N_("Solve puzzles, from your own mistakes first.")
        ),
        Subcommand(
            "review",
            "разбор",
            "tables",
            N_(
                "Find the move that first took a risk, the move that lost, and what to play "
                "instead."
            ),
        ),
        Subcommand("coach", "тренер", "tables", N_("Be coached through a game with real cards.")),
        Subcommand(
            "play",
            "играть",
            "tables",
            N_("Play the patience here, with the stock face down."),
        ),
        Subcommand(
            "graph",
            "граф",
            "batch",
            N_("Map the positions that can be reached, and the moves between them."),
        ),
        Subcommand(
            "batch", "серия", "batch", N_("Solve many deals, and keep the results as a run.")
        ),
        Subcommand(
            "train",
            "обучить",
            "batch",
            N_("Train the solver's beam search from nothing, for both ace rules."),
        ),
    ],
)
