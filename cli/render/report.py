"""A document as a file: one HTML page that loads nothing else, Markdown, LaTeX, or its plots.

Whatever is put into one stays text.
"""

import base64
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator

from podarki.cli.document import (
    Block,
    Board,
    CutShort,
    Document,
    Headline,
    Notation,
    Plot,
    Prose,
    Table,
    in_order,
)
from podarki.cli.render.page import filled_template
from podarki.cli.render.plots import plots_pdf, plots_svg
from podarki.solvers.records import InvalidError

REPORT_FORMATS = ("html", "md", "tex", "svg", "pdf")

_CODE_OR_MARKUP = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*_\[\]<&~$]")
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        # Bare, the first two would be read as options of the line break before them.
        **{sign: f"{{{sign}}}" for sign in "[*"},
        **{sign: f"${sign}$" for sign in "<>|"},
        **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "`": r"\`{}", "\u00a0": "~"},
        **{"–": r"\textendash{}", "…": r"\ldots{}", "∞": r"$\infty$", "×": r"$\times$"},
    }
)


def report_file(title: str, document: Document, format: str) -> bytes:
    """In one of `REPORT_FORMATS`. Markdown and LaTeX have no plots; SVG and PDF have no more."""
    document = [block for block in in_order(document) if not isinstance(block, Table) or block.rows]
    match format:
        case "html":
            return _html(title, document).encode()
        case "md":
            return f"{markdown([Headline(title)], 1)}\n\n{markdown(document, 2)}\n".encode()
        case "tex":
            return ("\n\n".join(filter(None, _latex(document))) + "\n").encode()
    plots = [block for block in document if isinstance(block, Plot)]
    if not plots:
        raise InvalidError("report-no-plots", name=title)
    warning = " ".join(block.text for block in document if isinstance(block, CutShort))
    return (plots_svg if format == "svg" else plots_pdf)(plots, warning)


def _html(title: str, document: Document) -> str:
    def address(plot: Plot) -> str:
        picture = plots_svg([plot], titled=False)  # The title is the page's to set.
        return f"data:image/svg+xml;base64,{base64.b64encode(picture).decode()}"

    blocks = [(type(block).__name__, block) for block in document]
    return filled_template(
        "render/templates/report.html", title=title, blocks=blocks, address=address
    )


def markdown(
    document: Iterable[Block], level: int, address: Callable[[Plot], str] | None = None
) -> str:
    """Headlines are of this `level`. A plot is shown only if `address` says where it is kept."""
    pieces = []
    for block in in_order(document):
        match block:
            case Headline(text):
                pieces.append(f"{'#' * level} {_as_markdown(text)}")
            case CutShort(text):
                pieces.append(f"**{_as_markdown(text)}**")
            case Prose(text):
                pieces += map(_as_markdown, text.splitlines())
            case Notation(text) | Board(text):
                pieces.append(textwrap.indent(text, "    "))
            case Table(title, _, _, note):
                heading = title and f"**{_as_markdown(title)}**"
                pieces += [heading, _markdown_table(block), _as_markdown(note)]
            case _ if address is not None and isinstance(block, Plot):
                pieces.append(f"![{_as_markdown(block.title)}]({address(block)})")
    return "\n\n".join(filter(None, pieces))


def _as_markdown(text: str) -> str:
    """What stands in backticks is code, as it is in our messages. Nothing else is markup."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", text)


def _markdown_table(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(_as_markdown(cell).replace("|", r"\|") for cell in cells) + " |"

    header = table.header or [""] * len(table.rows[0])
    rule = ["---" + ":" * (column in table.flush_right) for column in range(len(header))]
    return "\n".join(map(line, (header, rule, *table.rows)))


def _latex(document: Document) -> Iterator[str]:
    """A part of a document, for `\\input`. It needs no package."""
    for block in document:
        match block:
            case Headline(text) | CutShort(text):
                yield _bold(text)
            case Prose(text) | Notation(text) | Board(text):
                yield from (f"\\noindent {_as_latex(line)}" for line in text.splitlines())
            case Table(title, _, _, note):
                yield from (_bold(title), _latex_table(block), _as_latex(note))


def _as_latex(text: str) -> str:
    # Without the braces, the two dashes of an option would become one.
    return text.translate(_LATEX).replace("--", "-{}-")


def _bold(text: str) -> str:
    return text and f"\\medskip\\noindent\\textbf{{{_as_latex(text)}}}"


def _latex_table(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(_as_latex, cells)) + r" \\"

    columns = "".join("lr"[column in table.flush_right] for column in range(len(table.rows[0])))
    header = [line(table.header), r"\hline"] if table.header else []
    body = [r"\hline", *header, *map(line, table.rows), r"\hline"]
    opening = [r"\begin{center}", f"\\begin{{tabular}}{{{columns}}}"]
    return "\n".join([*opening, *body, r"\end{tabular}", r"\end{center}"])
