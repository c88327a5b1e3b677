"""`podarki khrendiki`."""

from podarki.cli.framework.commands import Group, Lazy
from podarki.cli.text.language import N_

COMMANDS = [
    Lazy("rules", "правила", "podarki.cli.khrendiki.commands.rules:rules"),
    Lazy("score", "очки", "podarki.cli.khrendiki.commands.score:score"),
    Lazy("hint", "совет", "podarki.cli.khrendiki.commands.hint:hint"),
    Lazy("odds", "шансы", "podarki.cli.khrendiki.commands.odds:odds"),
    Lazy("sheet", "счёт", "podarki.cli.khrendiki.commands.sheet:sheet"),
    Lazy("play", "играть", "podarki.cli.khrendiki.commands.play:play"),
    Lazy("batch", "серия", "podarki.cli.khrendiki.commands.batch:batch"),
    Lazy("replay", "повтор", "podarki.cli.khrendiki.commands.replay:replay"),
    Lazy("train", "обучить", "podarki.cli.khrendiki.commands.train:train"),
]

group = Group(
    "khrendiki",
    N_("Khrendiki-Mumuliki, a card game for 2 to 8 players."),
    "podarki khrendiki play",
    COMMANDS,
)
