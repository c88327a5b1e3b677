"""`podarki khrest`."""

from podarki.analysis.games import Lazy
from podarki.cli.framework.commands import Group, Subcommand
from podarki.cli.games import GameCli
from podarki.cli.text.language import N_

COMMANDS = [
    Subcommand("rules", "правила", "podarki.cli.khrest.commands.rules:rules"),
    Subcommand("deal", "расклад", "podarki.cli.khrest.commands.deal:deal"),
    Subcommand("solve", "решить", "podarki.cli.khrest.commands.solve:solve"),
    Subcommand("rate", "сложность", "podarki.cli.khrest.commands.rate:rate"),
    Subcommand("verify", "проверить", "podarki.cli.khrest.commands.verify:verify"),
    Subcommand("hint", "совет", "podarki.cli.khrest.commands.hint:hint"),
    Subcommand("odds", "шансы", "podarki.cli.khrest.commands.odds:odds"),
    Subcommand("review", "разбор", "podarki.cli.khrest.commands.review:review"),
    Subcommand("coach", "тренер", "podarki.cli.khrest.commands.coach:coach"),
    Subcommand("play", "играть", "podarki.cli.khrest.commands.play:play"),
    Subcommand("graph", "граф", "podarki.cli.khrest.commands.graph:graph"),
    Subcommand("batch", "серия", "podarki.cli.khrest.commands.batch:batch"),
    Subcommand("train", "обучить", "podarki.cli.khrest.commands.train:train"),
]

CLI = GameCli(
    title=N_("Khrest"),
    russian="хрест",
    group=Group(
        "khrest", N_("Khrest, a patience on five piles."), "podarki khrest solve --deal 1", COMMANDS
    ),
    words=Lazy("podarki.cli.khrest.text.wording:WORDS"),
    exhibits=Lazy("podarki.cli.khrest.commands.batch:exhibits"),
    headlines=Lazy("podarki.cli.khrest.commands.batch:headlines"),
    replay=Lazy("podarki.cli.khrest.replay:show_row"),
    claims=Lazy("podarki.cli.khrest.results:CLAIMS"),
    players=Lazy("podarki.cli.khrest.results:PLAYERS"),
    sections=Lazy("podarki.cli.khrest.results:SECTIONS"),
)
