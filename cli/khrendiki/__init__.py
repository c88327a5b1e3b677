"""`podarki khrendiki`."""

from podarki.cli.commands import Group, Subcommand
from podarki.cli.language import N_

TITLE = N_("Khrendiki")
COMMAND = Subcommand(
    "khrendiki", "хрендики", "khrendiki", N_("Khrendiki-Mumuliki, a card game for 2 to 8 players.")
)

group = Group(
    "khrendiki",
    "podarki khrendiki play",
    __name__,
    [
        Subcommand("rules", "правила", "rules", N_("Explain the game and its house rules.")),
        Subcommand("score", "очки", "rules", N_("Count the points of a hand, with its sets.")),
        Subcommand("hint", "совет", "advice", N_("Rank every legal action in a position.")),
        Subcommand(
            "odds",
            "шансы",
            "advice",
            N_("Give each seat's chance in the deal and in the match."),
        ),
        Subcommand(
            "sheet",
            "счёт",
            "tables",
            N_("Keep the score of a match that is played with real cards."),
        ),
        Subcommand("coach", "тренер", "tables", N_("Be coached through a match with real cards.")),
        Subcommand(
            "play",
            "играть",
            "tables",
            N_("Play a match here, against our players or between people."),
        ),
        Subcommand(
            "graph",
            "граф",
            "advice",
            N_("Map an ending, with the exact value of every position."),
        ),
        Subcommand(
            "batch",
            "серия",
            "batch",
            N_("Play many deals or matches between our players, and store them."),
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
            "replay",
            "повтор",
            "replay",
            N_("Go through one game, action by action, as text or as a page."),
        ),
        Subcommand(
            "puzzle", "задачи", "tables", N_("Solve puzzles, from your own mistakes first.")
        ),
        Subcommand("review", "разбор", "replay", N_("Find a game's mistakes and its luck.")),
        Subcommand(
            "exploit",
            "уязвимость",
            "training",
            N_("Measure how much is left to gain against shrewd."),
        ),
        Subcommand(
            "train",
            "обучить",
            "training",
            N_("Train the networks of shrewd and mc from nothing, by self-play."),
        ),
    ],
)
