"""`podarki khrendiki`."""

from podarki.cli.commands import Group, Lazy
from podarki.cli.language import N_

COMMANDS = [
    Lazy("rules", "правила", "podarki.cli.khrendiki.rules:rules"),
    Lazy("score", "очки", "podarki.cli.khrendiki.score:score"),
    Lazy("hint", "совет", "podarki.cli.khrendiki.hint:hint"),
    Lazy("odds", "шансы", "podarki.cli.khrendiki.odds:odds"),
    Lazy("sheet", "счёт", "podarki.cli.khrendiki.sheet:sheet"),
    Lazy("play", "играть", "podarki.cli.khrendiki.play:play"),
    Lazy("batch", "серия", "podarki.cli.khrendiki.batch:batch"),
    Lazy("replay", "повтор", "podarki.cli.khrendiki.replay:replay"),
    Lazy("train", "обучить", "podarki.cli.khrendiki.train:train"),
]

group = Group(
    "khrendiki",
    N_("Khrendiki-Mumuliki, a card game for 2 to 8 players."),
    "podarki khrendiki play",
    COMMANDS,
)
