"""`podarki khrest`."""

from podarki.cli.commands import Group, Lazy
from podarki.cli.language import N_

COMMANDS = [
    Lazy("rules", "правила", "podarki.cli.khrest.rules:rules"),
    Lazy("deal", "расклад", "podarki.cli.khrest.deal:deal"),
    Lazy("solve", "решить", "podarki.cli.khrest.solve:solve"),
    Lazy("verify", "проверить", "podarki.cli.khrest.verify:verify"),
    Lazy("hint", "совет", "podarki.cli.khrest.hint:hint"),
    Lazy("odds", "шансы", "podarki.cli.khrest.odds:odds"),
    Lazy("review", "разбор", "podarki.cli.khrest.review:review"),
    Lazy("coach", "тренер", "podarki.cli.khrest.coach:coach"),
    Lazy("play", "играть", "podarki.cli.khrest.play:play"),
    Lazy("graph", "граф", "podarki.cli.khrest.graph:graph"),
    Lazy("batch", "серия", "podarki.cli.khrest.batch:batch"),
    Lazy("train", "обучить", "podarki.cli.khrest.train:train"),
]

group = Group(
    "khrest",
    N_("Khrest, a patience on five piles."),
    "podarki khrest solve --deal 1",
    COMMANDS,
)
