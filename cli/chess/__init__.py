"""`podarki chess`."""

from podarki.analysis.games import Lazy
from podarki.cli.framework.commands import Group, Subcommand
from podarki.cli.games import GameCli
from podarki.cli.text.language import N_

COMMANDS = [
    Subcommand("rules", "правила", "podarki.cli.chess.commands.rules:rules"),
    Subcommand("play", "играть", "podarki.cli.chess.commands.play:play"),
    Subcommand("referee", "банкир", "podarki.cli.chess.commands.play:referee"),
    Subcommand("moves", "ходы", "podarki.cli.chess.commands.moves:moves"),
    Subcommand("analyse", "анализ", "podarki.cli.chess.commands.analyse:analyse"),
    Subcommand("odds", "шансы", "podarki.cli.chess.commands.odds:odds"),
    Subcommand("review", "разбор", "podarki.cli.chess.commands.review:review"),
    Subcommand("graph", "граф", "podarki.cli.chess.commands.graph:graph"),
    Subcommand("batch", "серия", "podarki.cli.chess.commands.batch:batch"),
    Subcommand("tournament", "турнир", "podarki.cli.chess.commands.tournament:tournament"),
    Subcommand("perft", "перфт", "podarki.cli.chess.commands.moves:perft"),
    Subcommand("train", "обучить", "podarki.cli.chess.commands.train:train"),
]

CLI = GameCli(
    title=N_("Stochastic chess"),
    russian="шахматы",
    group=Group(
        "chess",
        N_("Stochastic chess: chess with dice and a bank."),
        "podarki chess analyse --dice 6,1",
        COMMANDS,
    ),
    words=Lazy("podarki.cli.chess.text.wording:WORDS"),
    exhibits=Lazy("podarki.cli.chess.commands.batch:exhibits"),
    headlines=Lazy("podarki.cli.chess.commands.batch:headlines"),
    replay=Lazy("podarki.cli.chess.replay:show_row"),
    claims=Lazy("podarki.cli.chess.results:CLAIMS"),
    players=Lazy("podarki.cli.chess.results:PLAYERS"),
    sections=Lazy("podarki.cli.chess.results:SECTIONS"),
)
