"""`podarki chess`."""

from podarki.cli.framework.commands import Group, Lazy
from podarki.cli.text.language import N_

COMMANDS = [
    Lazy("rules", "правила", "podarki.cli.chess.commands.rules:rules"),
    Lazy("play", "играть", "podarki.cli.chess.commands.play:play"),
    Lazy("referee", "банкир", "podarki.cli.chess.commands.play:referee"),
    Lazy("moves", "ходы", "podarki.cli.chess.commands.moves:moves"),
    Lazy("analyse", "анализ", "podarki.cli.chess.commands.analyse:analyse"),
    Lazy("odds", "шансы", "podarki.cli.chess.commands.odds:odds"),
    Lazy("review", "разбор", "podarki.cli.chess.commands.review:review"),
    Lazy("batch", "серия", "podarki.cli.chess.commands.batch:batch"),
    Lazy("perft", "перфт", "podarki.cli.chess.commands.moves:perft"),
    Lazy("train", "обучить", "podarki.cli.chess.commands.train:train"),
]

group = Group(
    "chess",
    N_("Stochastic chess: chess with dice and a bank."),
    "podarki chess analyse --dice 6,1",
    COMMANDS,
)
