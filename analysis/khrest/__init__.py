"""The experiments, claims and results of Khrest."""

from podarki.analysis.games import GameAnalysis, Lazy

ANALYSIS = GameAnalysis(
    rules=Lazy("podarki.solvers.khrest.rules:Rules"),
    experiments=[
        Lazy("podarki.analysis.khrest.experiments:SolvedDeals"),
        Lazy("podarki.analysis.khrest.experiments:BlindDeals"),
    ],
    claims=Lazy("podarki.analysis.khrest.claims:CLAIMS"),
    results={
        "lengths": Lazy("podarki.analysis.khrest.results:lengths"),
        "worst-deal": Lazy("podarki.analysis.khrest.results:worst_deal"),
        "blind": Lazy("podarki.analysis.khrest.results:blind"),
        "sides": Lazy("podarki.analysis.khrest.results:sides"),
    },
)
