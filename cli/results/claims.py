"""`podarki claims`: the essay's claims, put to the test."""

from collections.abc import Callable

import click

from podarki.analysis.claims import examine, usual_rules
from podarki.analysis.games import part_of
from podarki.cli.commands import command
from podarki.cli.formats import fill
from podarki.cli.language import N_, _
from podarki.cli.options import json_option, seed_option
from podarki.cli.progress import ProgressLine
from podarki.cli.render.terminal import emit_json, say, say_table, say_wrapped
from podarki.cli.results import findings
from podarki.cli.results.findings import Finding
from podarki.cli.searching import jobs_option
from podarki.solvers.games import GAMES
from podarki.solvers.records import record

_STYLES = {"holds": "good", "fails": "bad", "undecided": "unsure"}


def watcher(line: ProgressLine, work: Callable[[], str]) -> Callable[[int, int], None]:
    """What a `Lab` reports to. `work` names what it is busy with."""
    return lambda games, planned: line(
        record("measuring", work=work(), games=games, planned=planned)
    )


def _say_finding(finding: Finding) -> None:
    said, figures = findings.claim_words(finding), findings.all_figures(finding)
    say(f"{_(part_of('cli', finding['game']).TITLE)}. {_(said.statement)}", "heading")
    say_wrapped(f"«{said.quotation}»\n{_(said.method)}", "  ")
    say("  " + findings.criterion_sentence(finding))
    for figure in figures:
        verdict = findings.own_verdict(figure)
        text = fill(
            "- {measure}: {figure}, n\u00a0=\u00a0{games:number}",
            measure=findings.measure_text(figure),
            figure=findings.figure_text(figure).replace(" ", "\u00a0"),
            games=figure["games"],
        )
        say_wrapped(f"{text}; {verdict}" if verdict else text, "  ")
    verdict = _("Verdict: {verdict}.").format(verdict=findings.verdict_text(finding))
    say("  " + verdict, _STYLES[finding["verdict"]])
    say()


@command(
    "podarki claims --quick",
    "podarki claims --game chess --json",
    details=N_(
        "Each claim is an experiment between computer players, and its verdict is computed from "
        "the figure by a stated criterion. All ten take about ten minutes on one core."
    ),
)
@click.option("--quick", is_flag=True, help=N_("Play a tenth of the games."))
@click.option(
    "--game",
    "games",
    type=click.Choice(GAMES, case_sensitive=False),
    multiple=True,
    help=N_("Only the claims about this game; may be repeated."),
)
@seed_option
@jobs_option
@json_option
def claims(quick: bool, games: tuple[str, ...], seed: int, jobs: int, as_json: bool) -> None:
    from podarki.analysis.lab import QUICK, Lab

    found: list[Finding] = []
    line = ProgressLine()
    watch = watcher(line, lambda: _("claim {n}").format(n=len(found) + 1))
    try:
        for finding in examine(
            Lab(seed, QUICK if quick else 1, jobs, watch),
            [game for game in GAMES if game in games or not games],
        ):
            found.append(finding)
            if not as_json:
                line.clear()
                _say_finding(finding)
    finally:
        line.clear()
    if as_json:
        rules = {finding["game"]: usual_rules(finding["game"]) for finding in found}
        emit_json({"claims": found, "quick": quick, "seed": seed}, rules)
        return
    say_table(
        [_("Claim"), _("Verdict")],
        [[_(findings.claim_words(each).statement), findings.verdict_text(each)] for each in found],
    )
    say()
    say_wrapped(findings.how_verdicts_are_reached())
