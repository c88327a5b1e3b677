"""`podarki khrendiki`."""

from podarki.cli.commands import Group
from podarki.cli.language import N_

TITLE = N_("Khrendiki")
SUMMARY = N_("Khrendiki-Mumuliki, a card game for 2 to 8 players.")

COMMANDS = {
    "rules": ("rules", N_("Explain the game and its house rules.")),
    "score": ("rules", N_("Count the points of a hand, with its sets.")),
    "hint": ("advice", N_("Rank every legal action in a position.")),
    "odds": ("advice", N_("Give each seat's chance in the deal and in the match.")),
    "sheet": ("tables", N_("Keep the score of a match that is played with real cards.")),
    "coach": ("tables", N_("Be coached through a match with real cards.")),
    "play": ("tables", N_("Play a match here, against our players or between people.")),
    "graph": ("advice", N_("Map an ending, with the exact value of every position.")),
    "batch": ("batch", N_("Play many deals or matches between our players, and store them.")),
    "balance": (
        "batch",
        N_("Measure how fair, long and skilful the game is under each set of rules."),
    ),
    "tournament": ("batch", N_("Rate players by a round-robin tournament, and keep it as a run.")),
    "replay": ("replay", N_("Go through one game, action by action, as text or as a page.")),
    "puzzle": ("tables", N_("Solve puzzles, from your own mistakes first.")),
    "review": ("replay", N_("Find a game's mistakes and its luck.")),
    "exploit": ("training", N_("Measure how much is left to gain against shrewd.")),
    "train": ("training", N_("Train the networks of shrewd and mc from nothing, by self-play.")),
}
group = Group("khrendiki", "podarki khrendiki play", __name__, COMMANDS)
