"""`podarki khrest`."""

from podarki.cli.commands import Group
from podarki.cli.language import N_

TITLE = N_("Khrest")
SUMMARY = N_("Khrest, a patience on five piles.")

COMMANDS = {
    "rules": ("rules", N_("Explain the game and its house rules.")),
    "deal": ("rules", N_("List a numbered deal's cards, in the order that they are turned.")),
    "solve": ("solving", N_("Say whether a deal or a position can be won, and show how.")),
    "rate": (
        "solving",
        N_(
            "Say how hard a deal is: the length of its solution, and its percentile among the "
            "deals of that deck and rules."
        ),
    ),
    "verify": ("rules", N_("Check moves against the rules, and say whether they win.")),
    "hint": ("solving", N_("Say what to do next, without looking at the stock.")),
    "odds": (
        "solving",
        N_("Give a blind player's chance of winning, over the orders of the unseen cards."),
    ),
    "puzzle": ("tables", N_("Solve puzzles, from your own mistakes first.")),
    "review": (
        "tables",
        N_("Find the move that first took a risk, the move that lost, and what to play instead."),
    ),
    "coach": ("tables", N_("Be coached through a game with real cards.")),
    "play": ("tables", N_("Play the patience here, with the stock face down.")),
    "graph": ("batch", N_("Map the positions that can be reached, and the moves between them.")),
    "batch": ("batch", N_("Solve many deals, and keep the results as a run.")),
    "train": ("batch", N_("Train the solver's beam search from nothing, for both ace rules.")),
}
group = Group("khrest", "podarki khrest solve --deal 1", __name__, COMMANDS)
