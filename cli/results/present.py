"""A section of the page of results, and what the games' sections share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, cast

from podarki.analysis.games import part_of
from podarki.analysis.results import Part, Row
from podarki.analysis.statistics import difference
from podarki.cli import formats
from podarki.cli.document import Bars, Block, Plot, Table
from podarki.cli.formats import fill, number, percent
from podarki.cli.language import N_, _, current_language, set_language
from podarki.cli.messages import words_of_json
from podarki.cli.render.plots import plot_svg
from podarki.solvers.estimates import Estimate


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


def ladder_section(ladders: Mapping[str, Sequence[Row]]) -> Section:
    """`ladders` are by their titles."""
    tables = [_ladder_table(title, rungs) for title, rungs in ladders.items()]
    bars = [
        (rung["player"] + f", {title}" * (len(ladders) > 1), rung["elo"])
        for title, rungs in ladders.items()
        for rung in reversed(rungs)
        if rung["elo"]
    ]
    lowest = next(iter(ladders.values()))[0]
    if f"against {lowest['opponent']}" in lowest:
        method = _(
            "Each player meets every other in duplicate play. The table gives his score against "
            "each one below him, over n games with each. The ratings are Bradley-Terry's, counted "
            "from 0 for random. They fit all the scores at once, so for one pair they are only a "
            "guide."
        )
    else:  # Data that was measured before the ladders were tournaments.
        method = _(
            "Each player meets the one below him, and the leads in Elo are added up from 0 for "
            "random. A rating foretells the score between neighbours; between others it is only a "
            "guide."
        )
    plot = Bars(_("A ladder of the players"), _("Elo rating"), bars, percent=False)
    return Section(plot.title, method, [plot, *tables])


def _ladder_table(title: str, rungs: Sequence[Row]) -> Table:
    opponents = [rung["opponent"] for rung in reversed(rungs)]

    def score(rung: Row, opponent: str) -> str:
        found = rung["score"] if opponent == rung["opponent"] else rung.get(f"against {opponent}")
        return formats.share(found) if found else ""

    rows = [
        [
            rung["player"],
            formats.amount(rung["elo"], sign=True),
            *(score(rung, opponent) for opponent in opponents),
            number(rung["games"]),
        ]
        for rung in reversed(rungs)
    ]
    against = [_("Against {player}").format(player=opponent) for opponent in opponents]
    lowest = [opponents[-1], "0", *[""] * (len(opponents) + 1)]
    return Table(title, [_("Player"), _("Elo rating"), *against, "n"], [*rows, lowest])


def changes_table(
    title: str, rows: Sequence[Row], columns: Mapping[str, str], amounts: Sequence[str]
) -> Table:
    """The first row's figures, and how far each other row's rule moves them.

    `columns` give each key its heading. The keys in `amounts` are numbers, and the rest shares.
    """
    usual, *others = rows

    def figure(key: str) -> str:
        return formats.amount(usual[key]) if key in amounts else formats.share(usual[key])

    def change(row: Row, key: str) -> str:
        if row[key] == usual[key]:  # The seed is the same, so the rule never came into play.
            return _("no change seen")
        moved = difference(row[key], usual[key])
        return formats.amount(moved, True) if key in amounts else formats.share_difference(moved)

    lines = [[f"`{row['rule']}`", *(change(row, key) for key in columns)] for row in others]
    first = [_("the usual rules"), *map(figure, columns)]
    return Table(title, [_("House rule"), *columns.values()], [first, *lines])


Sections = dict[str, Callable[[Sequence[Row]], Section]]


# A tested claim, from its JSON, as text for the terminal and for the page of results.

Finding = Mapping[str, Any]

_VERDICTS = {"holds": N_("holds"), "fails": N_("fails"), "undecided": N_("undecided")}


def claim_words(finding: Finding) -> ClaimWords:
    return cast(ClaimWords, part_of("cli", finding["game"], "results").CLAIMS[finding["claim"]])


def how_verdicts_are_reached() -> str:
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


def criterion_text(finding: Finding) -> str:
    def shown(bound: float) -> str:
        if finding["unit"] == "share":
            return percent(bound, 0 if round(100 * bound, 6).is_integer() else 1)
        return number(bound)

    ends = {end: shown(bound) for end, bound in finding["criterion"].items() if bound is not None}
    if len(ends) == 2:
        return fill(_("between {above} and {below}"), **ends)
    return fill(_("above {above}") if "above" in ends else _("below {below}"), **ends)


def criterion_sentence(finding: Finding) -> str:
    return _("Criterion: {criterion}.").format(criterion=criterion_text(finding))


def figure_text(figure: Finding) -> str:
    estimate = Estimate(figure["estimate"], tuple(figure["interval"]))
    if figure["unit"] == "number":
        return formats.amount(estimate, sign=estimate.interval[0] < 0)
    return (formats.share if figure["unit"] == "share" else formats.share_difference)(estimate)


def measure_text(figure: Finding) -> str:
    return words_of_json(figure["measure"])


def all_figures(finding: Finding) -> list[Finding]:
    return [finding, *finding["variants"], *finding["context"]]


def own_verdict(figure: Finding) -> str:
    """Nothing for a figure that is only context."""
    return _(_VERDICTS[figure["verdict"]]) if "verdict" in figure else ""


# The page of results, in Markdown, made from the data files alone.

MARK = "<!-- Written by `podarki results`, which replaces any edit. -->"
PAGE_NAMES = {"en": "README.md", "ru": "README.ru.md"}


def page_files(parts: Sequence[Part]) -> Iterator[tuple[str, str | bytes]]:
    """Each file of the pages in both languages, by its path in the folder."""
    for language, name in PAGE_NAMES.items():
        text, plots = page(parts, language)
        yield from ((path, _picture(plot)) for path, plot in plots.items())
        yield name, text


def page(parts: Sequence[Part], language: str) -> tuple[str, dict[str, Plot]]:
    """The text, and the plots by the paths at which it shows them."""
    spoken = current_language()
    plots: dict[str, Plot] = {}
    set_language(language)
    try:
        return "\n\n".join(filter(None, _blocks(parts, plots))) + "\n", plots
    finally:
        set_language(spoken)


def _picture(plot: Plot) -> bytes:

    # Letters as text are a third of the size of their outlines.
    return plot_svg(plot, outlines=False)


def _blocks(parts: Sequence[Part], plots: dict[str, Plot]) -> Iterator[str]:
    yield f"{MARK}\n# " + _("The games of «Подарки», measured")
    yield f"[English]({PAGE_NAMES['en']}) · [Русский]({PAGE_NAMES['ru']})"
    yield _(
        "Every figure comes from the computer players named beside it, and people may fare "
        "otherwise. Brackets hold its 95% interval; n is the size of its sample. The house rules "
        "are the usual ones unless others are named. `podarki results` makes all of this again."
    )
    for game, its_parts in groupby(parts, lambda part: part.name.partition("-")[0]):
        if game == "claims":
            for part in its_parts:
                yield from _claims(part)
            continue
        yield f"## {_(part_of('cli', game).TITLE)}"
        players = [
            [f"`{name}`", _(how)] for name, how in part_of("cli", game, "results").PLAYERS.items()
        ]
        yield _table(Table("", [_("Player"), _("How he plays")], players), align="")
        for part in its_parts:
            section = part_of("cli", game, "results").SECTIONS[part.name.partition("-")[2]](
                part.rows
            )
            yield from _section(part, section, plots)


def _section(part: Part, section: Section, plots: dict[str, Plot]) -> Iterator[str]:
    yield f"### {section.title}"
    yield section.method
    for exhibit in section.exhibits:
        if isinstance(exhibit, Table):
            yield from (exhibit.title and f"**{exhibit.title}**", _table(exhibit), exhibit.note)
        elif isinstance(exhibit, Plot):
            path = f"plots/{part.name}.{current_language()}.svg"
            plots[path] = exhibit
            yield f"![{exhibit.title}]({path})"
    yield _source(part)


def _claims(part: Part) -> Iterator[str]:
    yield "## " + _("The claims of the essay")
    yield how_verdicts_are_reached()
    summary = [
        [
            _(part_of("cli", row["game"]).TITLE),
            _(claim_words(row).statement),
            f"{measure_text(row)}: **{figure_text(row)}**",
            criterion_text(row),
            f"**{verdict_text(row)}**",
        ]
        for row in part.rows
    ]
    header = ["", _("Claim"), _("Estimate"), _("Criterion"), _("Verdict")]
    yield _table(Table("", header, summary), align="")
    for row in part.rows:
        yield from _claim(row)
    yield _source(part)


def _claim(finding: Row) -> Iterator[str]:
    said = claim_words(finding)
    yield f"### {_(part_of('cli', finding['game']).TITLE)}. {_(said.statement).removesuffix('.')}"
    yield f"> {said.quotation}"
    yield f"{_(said.method)} {criterion_sentence(finding)}"
    rows = [
        [
            measure_text(figure),
            figure_text(figure),
            number(figure["games"]),
            own_verdict(figure),
        ]
        for figure in all_figures(finding)
    ]
    rows[0] = [f"**{cell}**" for cell in rows[0]]
    yield _table(Table("", [_("Measured"), _("Estimate"), "n", _("Verdict")], rows))


def _source(part: Part) -> str:
    seed = f" --seed {part.seed}" * (part.seed != 1)
    label = _("Data")
    return f"[{label}](data/{part.name}.json) · `podarki results --part {part.name}{seed}`"


def _table(table: Table, align: str = ":") -> str:
    """Columns after the first are flush right, unless `align` is empty."""
    rule = ["---", *[f"---{align}"] * (len(table.header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (table.header, rule, *table.rows))
