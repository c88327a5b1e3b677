"""The tested claims and the published results as documents, and their page in Markdown."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, cast

from podarki.analysis.games import part_of
from podarki.analysis.results import Part, Row
from podarki.cli.document import Bars, Block, Document, Headline, Plot, Prose, Table, Tone
from podarki.cli.formats import amount, fill, number, percent, share, share_difference
from podarki.cli.language import N_, _, current_language, set_language
from podarki.cli.messages import words_of_json
from podarki.cli.render.plots import plots_svg
from podarki.cli.render.report import markdown
from podarki.cli.runs.present import balance_figures, balance_method, fairest_text, side_by_side
from podarki.solvers.estimates import Estimate

MARK = "<!-- Written by `podarki results`, which replaces any edit. -->"
PAGE_NAMES = {"en": "README.md", "ru": "README.ru.md"}

Finding = Mapping[str, Any]
Column = tuple[str, str, Callable[[Any], str]]
"""A heading, the key of its value in a row, and what words that value."""

SAMPLE: Column = ("n", "games", number)

_VERDICTS = {"holds": N_("holds"), "fails": N_("fails"), "undecided": N_("undecided")}
_TONES: dict[str, Tone] = {"holds": "good", "fails": "bad", "undecided": "unsure"}


@dataclass(frozen=True)
class Section:
    title: str
    method: str
    """How the figures were measured. Any result that it states is filled in from the data."""
    exhibits: Sequence[Block]
    """Tables, and at most one plot."""


class ClaimWords(NamedTuple):
    quotation: str
    """The essay's own words, in every language."""
    statement: str
    method: str


def grouped(rows: Iterable[Row], key: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def table_of(title: str, rows: Iterable[Row], *columns: Column) -> Table:
    cells = [[show(row[key]) for _heading, key, show in columns] for row in rows]
    return Table(title, [heading for heading, _key, _show in columns], cells)


def ladder_section(ladders: Mapping[str, Sequence[Row]]) -> Section:
    """`ladders` are by their titles."""
    tables = [_ladder_table(title, rungs) for title, rungs in ladders.items()]
    bars = [
        (rung["player"] + f", {title}" * (len(ladders) > 1), rung["elo"])
        for title, rungs in ladders.items()
        for rung in reversed(rungs)
        if rung["elo"]
    ]
    method = _(
        "The table gives each player's score against those below him, over n games with each "
        "one that he met. The ratings are Bradley-Terry's, counted from 0 for random. They fit all "
        "the scores at once, so for one pair they are only a guide."
    )
    plot = Bars(_("A ladder of the players"), _("Elo rating"), bars, percent=False)
    return Section(plot.title, method, [plot, *tables])


def _ladder_table(title: str, rungs: Sequence[Row]) -> Table:
    opponents, rows = [rung["opponent"] for rung in reversed(rungs)], []
    for rung in reversed(rungs):
        scores = (rung.get(f"against {opponent}") for opponent in opponents)
        met = [share(score) if score else "" for score in scores]
        rows.append([rung["player"], amount(rung["elo"], sign=True), *met, number(rung["games"])])
    against = [_("Against {player}").format(player=opponent) for opponent in opponents]
    lowest = [opponents[-1], "0", *[""] * (len(opponents) + 1)]
    return Table(title, [_("Player"), _("Elo rating"), *against, "n"], [*rows, lowest])


def rule_text(rule: str | None) -> str:
    return f"`{rule}`" if rule else _("the usual rules")


def balance_section(game: str, rows: Sequence[Row]) -> Section:
    """A table for each kind of game and each pair of players."""
    kinds = {"actions": _("Single deals"), "deals": _("Whole matches")}
    groups: dict[str, list[Row]] = {}
    for row in rows:
        kind = kinds.get(row["unit"]) or row["settings"]["variant"]
        title = f"{kind}: {', '.join(dict.fromkeys(row['players']))}; n = {number(row['games'])}"
        groups.setdefault(title, []).append(row)
    tables = []
    for title, group in groups.items():
        labels = [rule_text(row["settings"]["rule"]) for row in group]
        cells = {(label,): balance_figures(row) for label, row in zip(labels, group, strict=True)}
        tables.append(side_by_side([_("House rule")], cells, fairest_text(group, labels), title)[0])
    method = _("Each row changes one house rule, as `podarki {game} balance` does.")
    text = f"{method.format(game=game)} {balance_method(game)}"
    return Section(_("The balance of the house rules"), text, tables)


def _claim_words(finding: Finding) -> ClaimWords:
    return cast(ClaimWords, part_of("cli", finding["game"], "results").CLAIMS[finding["claim"]])


def _how_verdicts_are_reached() -> str:
    return _(
        "A claim holds if the whole 95% interval of its figure meets the criterion, fails if none "
        "of it does, and is otherwise undecided. The first figure decides. Those after it that "
        "have a verdict put the same criterion to other players or rules. pp are percentage points."
    )


def verdict_text(finding: Finding) -> str:
    """The verdict, and a warning if other players or rules overturn it."""
    verdicts = {finding["verdict"], *(variant["verdict"] for variant in finding["variants"])}
    text = _(_VERDICTS[finding["verdict"]])
    if finding["verdict"] != "undecided" and {"holds", "fails"} <= verdicts:
        return _("{verdict}, with exceptions").format(verdict=text)
    return text


def _criterion_text(finding: Finding) -> str:
    def shown(bound: float) -> str:
        if finding["unit"] == "share":
            return percent(bound, 0 if round(100 * bound, 6).is_integer() else 1)
        return number(bound)

    ends = {end: shown(bound) for end, bound in finding["criterion"].items() if bound is not None}
    if len(ends) == 2:
        return fill(_("between {above} and {below}"), **ends)
    return fill(_("above {above}") if "above" in ends else _("below {below}"), **ends)


def _figure_text(figure: Finding, finding: Finding) -> str:
    """With enough digits that an end looks like a bound of the criterion only if it is one."""
    estimate = Estimate(figure["estimate"], tuple(figure["interval"]))
    bounds = [bound for bound in finding["criterion"].values() if bound is not None]
    if figure["unit"] == "number":
        return amount(estimate, estimate.interval[0] < 0, apart_from=(0, *bounds))
    return share(estimate, bounds) if figure["unit"] == "share" else share_difference(estimate)


def _figure_rows(finding: Finding) -> list[list[str]]:
    """What was measured, the figure, its sample, and its verdict unless it is only context."""
    return [
        [
            words_of_json(figure["measure"]),
            _figure_text(figure, finding),
            number(figure["games"]),
            _(_VERDICTS[figure["verdict"]]) if "verdict" in figure else "",
        ]
        for figure in (finding, *finding["variants"], *finding["context"])
    ]


def _title(game: str) -> str:
    return _(part_of("cli", game).TITLE)


def _claim(finding: Finding) -> Document:
    said = _claim_words(finding)
    criterion = _("Criterion: {criterion}.").format(criterion=_criterion_text(finding))
    return [
        Headline(f"{_title(finding['game'])}. {_(said.statement)}"),
        Prose(f"«{said.quotation}»\n{_(said.method)}\n{criterion}"),
    ]


def present_finding(finding: Finding) -> Document:
    """Its figures are points, since their table would be too wide for a terminal."""
    points = [
        f"- {measure}: " + f"{figure}, n = {games}".replace(" ", "\u00a0") + (said and f"; {said}")
        for measure, figure, games, said in _figure_rows(finding)
    ]
    verdict = _("Verdict: {verdict}.").format(verdict=verdict_text(finding))
    return [*_claim(finding), Prose("\n".join(points)), Prose(verdict, _TONES[finding["verdict"]])]


def present_verdicts(findings: Sequence[Finding]) -> Document:
    rows = [[_(_claim_words(each).statement), verdict_text(each)] for each in findings]
    return [Table("", [_("Claim"), _("Verdict")], rows, _how_verdicts_are_reached(), figures=())]


def page_files(parts: Sequence[Part]) -> Iterator[tuple[str, str | bytes]]:
    """Each file of the pages in both languages, by its path in the folder."""
    for language, name in PAGE_NAMES.items():
        text, plots = page(parts, language)
        for path, plot in plots.items():
            # Letters as text are a third of the size of their outlines.
            yield path, plots_svg([plot], titled=False, outlines=False)
        yield name, text


def page(parts: Sequence[Part], language: str) -> tuple[str, dict[str, Plot]]:
    """The text, and the plots by the paths at which it shows them."""
    spoken = current_language()
    plots: dict[str, Plot] = {}
    set_language(language)
    try:
        return "\n\n".join(_paragraphs(parts, plots)) + "\n", plots
    finally:
        set_language(spoken)


def _paragraphs(parts: Sequence[Part], plots: dict[str, Plot]) -> Iterator[str]:
    yield f"{MARK}\n# " + _("The games of «Подарки», measured")
    yield f"[English]({PAGE_NAMES['en']}) · [Русский]({PAGE_NAMES['ru']})"
    yield _(
        "Every figure comes from the computer players named beside it, and people may fare "
        "otherwise. Brackets hold its 95% interval; n is the size of its sample. The house rules "
        "are the usual ones unless others are named. `podarki results` makes all of this again."
    )
    for game, its_parts in groupby(parts, lambda part: part.name.partition("-")[0]):
        if game != "claims":
            yield markdown(_players(game), 2)
        for part in its_parts:
            yield from _claims(part) if game == "claims" else _section(part, plots)
            seed = f" --seed {part.seed}" if part.seed != 1 else ""
            command = f"podarki results --part {part.name}{seed}"
            yield f"[{_('Data')}](data/{part.name}.json) · `{command}`"


def _players(game: str) -> Document:
    rows = [[f"`{name}`", _(how)] for name, how in part_of("cli", game, "results").PLAYERS.items()]
    header = [_("Player"), _("How he plays")]
    return [Headline(_title(game)), Table("", header, rows, figures=())]


def _section(part: Part, plots: dict[str, Plot]) -> Iterator[str]:
    game, _dash, topic = part.name.partition("-")
    section = part_of("cli", game, "results").SECTIONS[topic](part.rows)
    path = f"plots/{part.name}.{current_language()}.svg"
    for block in section.exhibits:
        if isinstance(block, Plot):
            plots[path] = block
    document: Document = [Headline(section.title), Prose(section.method), *section.exhibits]
    yield markdown(document, 3, lambda _plot: path)


def _claims(part: Part) -> Iterator[str]:
    rows = [
        [
            _title(finding["game"]),
            _(_claim_words(finding).statement),
            ": ".join(_figure_rows(finding)[0][:2]),
            _criterion_text(finding),
            verdict_text(finding),
        ]
        for finding in part.rows
    ]
    header = ["", _("Claim"), _("Estimate"), _("Criterion"), _("Verdict")]
    opening: Document = [Headline(_("The claims of the essay")), Prose(_how_verdicts_are_reached())]
    yield markdown([*opening, Table("", header, rows, figures=())], 2)
    header = [_("Measured"), _("Estimate"), "n", _("Verdict")]
    for finding in part.rows:
        yield markdown([*_claim(finding), Table("", header, _figure_rows(finding))], 3)
