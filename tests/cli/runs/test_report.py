import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from podarki.cli.document import (
    Bars,
    Curve,
    CutShort,
    Distribution,
    Headline,
    Notation,
    Prose,
    Table,
)
from podarki.cli.render.report import report_file
from podarki.solvers.estimates import share

HOSTILE = "<script>alert('$\\frac$')</script>"


def test_every_word_stays_text_and_every_plot_is_drawn():
    plots = [
        Distribution(HOSTILE, HOSTILE, HOSTILE, {HOSTILE: {2: 5, 4: 1}, "б": {-3: 1, 10**7: 2}}),
        Distribution("one value", "x", "y", {"": {7: 1}}),
        Distribution("empty", "x", "y", {"": {}}),
        Bars(HOSTILE, HOSTILE, [(HOSTILE, share(0, 1)), ("all", share(9, 9))]),
        Curve(HOSTILE, HOSTILE, HOSTILE, [(x, share(x, 5000)) for x in range(5000)]),
        Curve("empty", "x", "y", []),
    ]
    table = Table(HOSTILE, [HOSTILE] * 2, [[HOSTILE] * 2], HOSTILE)
    texts = [block(HOSTILE) for block in (Headline, Prose, Notation, CutShort)]
    page = report_file(HOSTILE, [*texts, table, *plots], "html").decode()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    pictures = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)
    assert len(pictures) == len(plots) == page.count("src=")
    for picture in pictures:
        tags = {element.tag for element in ElementTree.fromstring(base64.b64decode(picture)).iter()}
        assert "{http://www.w3.org/2000/svg}path" in tags
        assert not any(tag.endswith("script") for tag in tags)


def test_every_word_stays_text_in_markdown():
    text = "<b>*a*</b> [x](y) a|b &amp; \\| ` _c_"
    table = Table(text, [], [[text, "`my_bot` <1%"]], text)
    page = MarkdownIt("js-default", {"html": True}).render(
        report_file(text, [Prose(text), table], "md").decode()
    )
    root = ElementTree.fromstring(f"<page>{page}</page>")
    assert [each.text for each in root.iter() if each.tag in ("h1", "strong")] == [text] * 2
    assert ["".join(cell.itertext()) for cell in root.iter("td")] == [text, "my_bot <1%"]
    assert ["".join(each.itertext()) for each in root.iter("p")] == [text] * 3


def test_every_word_stays_text_in_latex():
    table = Table("", ["a_b", "50%"], [[r"[\input{x}&", "<1–∞"]])
    assert report_file("", [table, Notation("--seed")], "tex").decode().splitlines()[1:] == [
        r"\begin{tabular}{lr}",
        r"\hline",
        r"a\_b & 50\% \\",
        r"\hline",
        r"{[}\textbackslash{}input\{x\}\& & $<$1\textendash{}$\infty$ \\",
        r"\hline",
        r"\end{tabular}",
        r"\end{center}",
        "",
        r"\noindent -{}-seed",
    ]


@pytest.fixture
def run(cli):
    cli("khrendiki", "batch", "-n", 10, "--deck", 24, "--jobs", 1, "--name", "run")


@pytest.mark.parametrize(
    ("file", "start"),
    [
        ("r.html", b"<!doctype html>"),
        ("r.HTM", b"<!doctype html>"),
        ("r", b"<!doctype html>"),
        ("r.v2", b"<!doctype html>"),
        ("r.md", b"# run\n\nRun 'run': 10 games.\n"),
        ("r.tex", b"\\noindent Run 'run': 10 games.\n"),
        ("r.svg", b"<?xml"),
        ("r.pdf", b"%PDF"),
    ],
)
def test_a_report_is_in_the_format_that_its_name_says(cli, run, file, start):
    assert cli("runs", "report", "run", "-o", file).status == 0
    written = Path(file).read_bytes()
    assert written.startswith(start)
    cli("runs", "report", "run", "-o", file)
    assert Path(file).read_bytes() == written


@pytest.mark.parametrize(
    "command",
    [
        "report run -o r.png",
        "report run -o r.csv",
        "report run -o r.xlsx",
        "export run --format csv -o r.parquet",
        "export run --format jsonl -o r.html",
    ],
)
def test_no_file_is_written_under_another_formats_name(cli, run, command):
    result = cli("runs", *command.split())
    assert (result.status, "promises another format" in result.err) == (2, True)
    assert not list(Path().glob("r.*"))
