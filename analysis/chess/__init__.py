"""The experiments, claims and results of stochastic chess."""

from podarki.analysis.games import GameAnalysis, Lazy

ANALYSIS = GameAnalysis(
    rules=Lazy("podarki.solvers.chess.rules:Rules"),
    experiments=[
        Lazy("podarki.analysis.chess.experiments:Duel"),
        Lazy("podarki.analysis.chess.odds:Rollouts"),
    ],
    claims=Lazy("podarki.analysis.chess.claims:CLAIMS"),
    results={
        "white": Lazy("podarki.analysis.chess.results:white"),
        "worth": Lazy("podarki.analysis.chess.results:worth"),
        "ladder": Lazy("podarki.analysis.chess.results:ladder"),
        "rules": Lazy("podarki.analysis.chess.results:rules"),
    },
)
