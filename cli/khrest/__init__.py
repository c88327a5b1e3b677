"""`podarki khrest`."""

from podarki.cli.framework.commands import Group, Lazy
from podarki.cli.text.language import N_

COMMANDS = [
    Lazy("rules", "правила", "podarki.cli.khrest.commands.rules:rules"),
    Lazy("deal", "расклад", "podarki.cli.khrest.commands.deal:deal"),
    Lazy("solve", "решить", "podarki.cli.khrest.commands.solve:solve"),
    Lazy("verify", "проверить", "podarki.cli.khrest.commands.verify:verify"),
    Lazy("hint", "совет", "podarki.cli.khrest.commands.hint:hint"),
    Lazy("odds", "шансы", "podarki.cli.khrest.commands.odds:odds"),
    Lazy("review", "разбор", "podarki.cli.khrest.commands.review:review"),
    Lazy("coach", "тренер", "podarki.cli.khrest.commands.coach:coach"),
    Lazy("play", "играть", "podarki.cli.khrest.commands.play:play"),
    Lazy("graph", "граф", "podarki.cli.khrest.commands.graph:graph"),
    Lazy("batch", "серия", "podarki.cli.khrest.commands.batch:batch"),
    Lazy("train", "обучить", "podarki.cli.khrest.commands.train:train"),
]

group = Group(
    "khrest",
    N_("Khrest, a patience on five piles."),
    "podarki khrest solve --deal 1",
    COMMANDS,
)
