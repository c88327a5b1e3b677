"""What `podarki` alone shows."""

from podarki.cli.text.language import N_, _
from podarki.cli.text.output import say, say_table, say_wrapped

FIRST_STEPS = [
    ("podarki serve", N_("open every game in a browser; with --lan, on a phone")),
    ("podarki khrest rules", N_("how the patience Khrest is played")),
    ("podarki khrest solve --deal 1", N_("solve a deal; or type your own cards instead")),
    ("podarki khrest play", N_("play it here")),
    ("podarki khrendiki play", N_("play the card game Khrendiki against the computer")),
    ("podarki khrendiki sheet", N_("keep the score of a match at a real table")),
    ("podarki chess play", N_("play chess with dice against the computer")),
    ("podarki chess referee", N_("be given a banker for a game at a real board")),
    ("podarki --help", N_("all the commands")),
]


def welcome() -> None:
    say_wrapped(_("Solvers and table companions for the three games of the essay «Подарки»."))
    say()
    say(_("Try these first:"), "heading")
    say_table([], [(f"  {line}", _(purpose)) for line, purpose in FIRST_STEPS])
    say()
    say(_("По-русски: podarki --lang ru"))
