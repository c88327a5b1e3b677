"""The experiments, claims and results of Khrendiki."""

from podarki.analysis.games import GameAnalysis, Lazy

ANALYSIS = GameAnalysis(
    rules=Lazy("podarki.solvers.khrendiki.rules:Rules"),
    experiments=[
        Lazy("podarki.analysis.khrendiki.experiments:Deals"),
        Lazy("podarki.analysis.khrendiki.experiments:Matches"),
    ],
    claims=Lazy("podarki.analysis.khrendiki.claims:CLAIMS"),
    results={
        "seats": Lazy("podarki.analysis.khrendiki.results:seats"),
        "mountain": Lazy("podarki.analysis.khrendiki.results:mountain"),
        "ladder": Lazy("podarki.analysis.khrendiki.results:ladder"),
        "rules": Lazy("podarki.analysis.khrendiki.results:rules"),
        "calibration": Lazy("podarki.analysis.khrendiki.results:calibration"),
        "exploitability": Lazy("podarki.analysis.khrendiki.results:exploitability"),
    },
)
