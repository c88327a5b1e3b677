"""`podarki chess`."""

from podarki.cli.commands import Group, Lazy
from podarki.cli.language import N_

COMMANDS = [
    Lazy("rules", "правила", "podarki.cli.chess.rules:rules"),
    Lazy("play", "играть", "podarki.cli.chess.play:play"),
    Lazy("referee", "банкир", "podarki.cli.chess.play:referee"),
    Lazy("moves", "ходы", "podarki.cli.chess.moves:moves"),
    Lazy("analyse", "анализ", "podarki.cli.chess.analyse:analyse"),
    Lazy("odds", "шансы", "podarki.cli.chess.odds:odds"),
    Lazy("review", "разбор", "podarki.cli.chess.review:review"),
    Lazy("batch", "серия", "podarki.cli.chess.batch:batch"),
    Lazy("perft", "перфт", "podarki.cli.chess.moves:perft"),
    Lazy("train", "обучить", "podarki.cli.chess.train:train"),
]

group = Group(
    "chess",
    N_("Stochastic chess: chess with dice and a bank."),
    "podarki chess analyse --dice 6,1",
    COMMANDS,
)
