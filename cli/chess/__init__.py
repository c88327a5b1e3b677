"""`podarki chess`."""

from podarki.cli.commands import Group
from podarki.cli.language import N_

TITLE = N_("Stochastic chess")
SUMMARY = N_("Stochastic chess: chess with dice and a bank.")

COMMANDS = {
    "rules": ("rules", N_("Explain the game and its house rules.")),
    "play": (
        "tables",
        N_("Play against the computer, or against each other, with the dice rolled for you."),
    ),
    "referee": ("tables", N_("Be the banker for a game on a real board.")),
    "moves": (
        "commands",
        N_("List what a roll allows: the dice moves, a pass, and the moves for sale."),
    ),
    "analyse": (
        "commands",
        N_("Rank every action on a roll, or judge a position before the roll."),
    ),
    "odds": ("batch", N_("Estimate the odds of a position, by playing it out many times.")),
    "puzzle": ("tables", N_("Solve puzzles, from your own mistakes first.")),
    "review": ("commands", N_("Find a game's blunders and its luck, and see which decided it.")),
    "graph": (
        "batch",
        N_("Map a search: its rolls with their chances, the actions, and the engine's values."),
    ),
    "batch": ("batch", N_("Play a match between two computer players, and keep it as a run.")),
    "balance": (
        "batch",
        N_("Measure how fair, long and skilful the game is under each set of rules."),
    ),
    "tournament": ("batch", N_("Rate players by a round-robin tournament, and keep it as a run.")),
    "perft": ("commands", N_("Count the sequences of DEPTH moves, to check the rules.")),
    "train": ("batch", N_("Train the engine's networks from nothing, for both versions.")),
}
group = Group("chess", "podarki chess analyse --dice 6,1", __name__, COMMANDS)
