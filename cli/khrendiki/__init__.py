"""`podarki khrendiki`."""

from podarki.analysis.games import Lazy
from podarki.cli.framework.commands import Group, Subcommand
from podarki.cli.games import GameCli
from podarki.cli.text.language import N_

COMMANDS = [
    Subcommand("rules", "правила", "podarki.cli.khrendiki.commands.rules:rules"),
    Subcommand("score", "очки", "podarki.cli.khrendiki.commands.score:score"),
    Subcommand("hint", "совет", "podarki.cli.khrendiki.commands.hint:hint"),
    Subcommand("odds", "шансы", "podarki.cli.khrendiki.commands.odds:odds"),
    Subcommand("sheet", "счёт", "podarki.cli.khrendiki.commands.sheet:sheet"),
    Subcommand("coach", "тренер", "podarki.cli.khrendiki.commands.sheet:coach"),
    Subcommand("play", "играть", "podarki.cli.khrendiki.commands.play:play"),
    Subcommand("graph", "граф", "podarki.cli.khrendiki.commands.graph:graph"),
    Subcommand("batch", "серия", "podarki.cli.khrendiki.commands.batch:batch"),
    Subcommand("tournament", "турнир", "podarki.cli.khrendiki.commands.tournament:tournament"),
    Subcommand("replay", "повтор", "podarki.cli.khrendiki.commands.replay:replay"),
    Subcommand("review", "разбор", "podarki.cli.khrendiki.commands.review:review"),
    Subcommand("exploit", "уязвимость", "podarki.cli.khrendiki.commands.exploit:exploit"),
    Subcommand("train", "обучить", "podarki.cli.khrendiki.commands.train:train"),
]

CLI = GameCli(
    title=N_("Khrendiki"),
    russian="хрендики",
    group=Group(
        "khrendiki",
        N_("Khrendiki-Mumuliki, a card game for 2 to 8 players."),
        "podarki khrendiki play",
        COMMANDS,
    ),
    words=Lazy("podarki.cli.khrendiki.text.wording:WORDS"),
    exhibits=Lazy("podarki.cli.khrendiki.commands.batch:exhibits"),
    headlines=Lazy("podarki.cli.khrendiki.commands.batch:headlines"),
    replay=Lazy("podarki.cli.khrendiki.commands.replay:show_row"),
    claims=Lazy("podarki.cli.khrendiki.results:CLAIMS"),
    players=Lazy("podarki.cli.khrendiki.results:PLAYERS"),
    sections=Lazy("podarki.cli.khrendiki.results:SECTIONS"),
)
