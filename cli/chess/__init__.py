"""`podarki chess`."""

from podarki.cli.commands import Group, Subcommand
from podarki.cli.language import N_

TITLE = N_("Stochastic chess")
COMMAND = Subcommand(
    "chess", "шахматы", "chess", N_("Stochastic chess: chess with dice and a bank.")
)

group = Group(
    "chess",
    "podarki chess analyse --dice 6,1",
    __name__,
    [
        Subcommand("rules", "правила", "rules", N_("Explain the game and its house rules.")),
        Subcommand(
            "play",
            "играть",
            "tables",
            N_("Play against the computer, or against each other, with the dice rolled for you."),
        ),
        Subcommand("referee", "банкир", "tables", N_("Be the banker for a game on a real board.")),
        Subcommand(
            "moves",
            "ходы",
            "commands",
            N_("List what a roll allows: the dice moves, a pass, and the moves for sale."),
        ),
        Subcommand(
            "analyse",
            "анализ",
            "commands",
            N_("Rank every action on a roll, or judge a position before the roll."),
        ),
        Subcommand(
            "odds",
            "шансы",
            "batch",
            N_("Estimate the odds of a position, by playing it out many times."),
        ),
        Subcommand(
            "puzzle", "задачи", "tables", N_("Solve puzzles, from your own mistakes first.")
        ),
        Subcommand(
            "review",
            "разбор",
            "commands",
            N_("Find a game's blunders and its luck, and see which decided it."),
        ),
        Subcommand(
            "graph",
            "граф",
            "batch",
            N_("Map a search: its rolls with their chances, the actions, and the engine's values."),
        ),
        Subcommand(
            "batch",
            "серия",
            "batch",
            N_("Play a match between two computer players, and keep it as a run."),
        ),
        Subcommand(
            "balance",
            "баланс",
            "batch",
            N_("Measure how fair, long and skilful the game is under each set of rules."),
        ),
        Subcommand(
            "tournament",
            "турнир",
            "batch",
            N_("Rate players by a round-robin tournament, and keep it as a run."),
        ),
        Subcommand(
            "perft",
            "перфт",
            "commands",
            N_("Count the sequences of DEPTH moves, to check the rules."),
        ),
        Subcommand(
            "train",
            "обучить",
            "train",
            N_("Train the engine's networks from nothing, for both versions."),
        ),
    ],
)
