"""The page of results, in Markdown, made from the data files alone."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from podarki.analysis.games import part_of
from podarki.analysis.results import Part, Row
from podarki.cli.document import Plot, Table
from podarki.cli.formats import number
from podarki.cli.language import _, current_language, set_language
from podarki.cli.results import findings
from podarki.cli.results.sections import Section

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
    from podarki.cli.render.plots import plot_svg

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
    yield findings.how_verdicts_are_reached()
    summary = [
        [
            _(part_of("cli", row["game"]).TITLE),
            _(findings.claim_words(row).statement),
            f"{findings.measure_text(row)}: **{findings.figure_text(row)}**",
            findings.criterion_text(row),
            f"**{findings.verdict_text(row)}**",
        ]
        for row in part.rows
    ]
    header = ["", _("Claim"), _("Estimate"), _("Criterion"), _("Verdict")]
    yield _table(Table("", header, summary), align="")
    for row in part.rows:
        yield from _claim(row)
    yield _source(part)


def _claim(finding: Row) -> Iterator[str]:
    said = findings.claim_words(finding)
    yield f"### {_(part_of('cli', finding['game']).TITLE)}. {_(said.statement).removesuffix('.')}"
    yield f"> {said.quotation}"
    yield f"{_(said.method)} {findings.criterion_sentence(finding)}"
    rows = [
        [
            findings.measure_text(figure),
            findings.figure_text(figure),
            number(figure["games"]),
            findings.own_verdict(figure),
        ]
        for figure in findings.all_figures(finding)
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
