import pytest

from podarki.analysis.claims import Claim, Criterion, Evidence, Figure, finding
from podarki.analysis.games import part_of
from podarki.cli import formats
from podarki.cli.results.present import present_finding, verdict_text
from podarki.solvers.estimates import Estimate
from podarki.solvers.games import GAMES
from podarki.solvers.records import record


def test_all_ten_claims_in_json(cli):
    result = cli("claims", "--quick", "--json")
    assert result.status == 0
    found = result.json["claims"]
    worded = [claim for game in GAMES for claim in part_of("cli", game, "results").CLAIMS]
    assert [each["claim"] for each in found] == worded
    assert [each["game"] for each in found] == 3 * ["khrest"] + 3 * ["khrendiki"] + 4 * ["chess"]
    assert result.json["rules"]["khrest"]["aces"] == "strict"
    for each in found:
        criterion = Criterion(**each["criterion"])
        for figure in (each, *each["variants"]):
            low, high = figure["interval"]
            assert low <= figure["estimate"] <= high
            assert figure["verdict"] == criterion.verdict(Estimate(figure["estimate"], (low, high)))
    # These two rest on the reference players alone, whom no training changes.
    passive, hunting = found[3:5]
    assert (passive["estimate"], passive["verdict"], hunting["verdict"]) == (0, "holds", "holds")
    by_opponent = {each["measure"]["opponent"]: each["verdict"] for each in passive["variants"]}
    assert by_opponent["passive"] == "fails"


def test_the_text_gives_the_claim_the_method_the_figure_and_the_verdict(cli):
    english = " ".join(cli("claims", "--quick", "--game", "khrendiki").out.split())
    for part in (
        "Khrendiki. A player who never takes or beats cannot reach 777. «Можно просто сидеть",
        "The player passive only draws and flips.",
        "Criterion: below 0.1%.",
        "passive against greedy, deck of 36: 0.00% (0.00%–0.08%), n = 5,000; holds",
        "Verdict: holds, with exceptions.",
    ):
        assert part in english
    assert "Khrest" not in english
    russian = cli("утверждения", "--quick", "--game", "khrendiki", lang="ru").out
    assert "Вывод: верно, но не всегда." in russian


def test_json_depends_on_the_seed_alone(cli):
    def found(*options, **how):
        return cli("claims", "--quick", "--json", "--game", "khrendiki", *options, **how).json

    assert found("--jobs", 1) == found("--jobs", 3, lang="ru")
    assert found("--seed", 2)["claims"] != found()["claims"]


@pytest.mark.parametrize(
    ("verdicts", "text"),
    [
        (["holds", "undecided"], "holds"),
        (["fails", "fails", "holds"], "fails, with exceptions"),
        (["undecided", "fails", "holds"], "undecided"),
    ],
)
def test_only_a_contrary_verdict_is_an_exception(verdicts, text):
    first, *others = ({"verdict": verdict} for verdict in verdicts)
    assert verdict_text({**first, "variants": others}) == text


@pytest.mark.parametrize(
    ("estimate", "sign", "text"),
    [
        (Estimate(4.931, (4.912, 4.95)), False, "4.93 (4.91–4.95)"),
        (Estimate(1398.4, (1200.2, 1596.6)), False, "1,398 (1,200–1,597)"),
        (Estimate(0.3, (-0.4, 1.0)), True, "+0.3 (-0.4…+1.0)"),
        (Estimate(7, (5, float("inf"))), False, "7 (5–∞)"),
    ],
)
def test_a_figure_has_the_digits_that_its_interval_bears(estimate, sign, text):
    assert formats.amount(estimate, sign) == text


@pytest.mark.parametrize(
    ("low", "text"),
    [(0.5002, "(50.02%–60.00%), n = 9; holds"), (0.4998, "(49.98%–60.00%), n = 9; undecided")],
)
def test_an_end_is_shown_on_its_own_side_of_the_criterion(low, text):
    figure = Figure(record("any"), Estimate(0.55, (low, 0.6)), 9)
    found = finding(
        "khrendiki", Claim("hunting-pays", Criterion(above=0.5), None), Evidence(figure)
    )
    assert present_finding(found)[2].text.replace("\u00a0", " ").endswith(text)
