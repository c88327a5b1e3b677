"""The published results can be made again, and the page says what the data say."""

import re
import shutil
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import pytest

from podarki.analysis.khrest import results as khrest
from podarki.analysis.khrest.results import distinct_deals
from podarki.analysis.lab import Lab
from podarki.analysis.results import PARTS, Part, measure
from podarki.cli.results import commands
from podarki.cli.results.present import PAGE_NAMES, page
from podarki.solvers.cards import card_named
from podarki.solvers.estimates import Estimate
from podarki.solvers.khrest import Position, Rules, solve

PUBLISHED = Path(__file__).parents[3] / "results"
# Its players use whole numbers only, so every machine plays the same games.
EXACT_PART = "khrendiki-mountain"
WORST = "khrest-worst-deal"


@pytest.fixture
def folder(cli):
    """`results` in the working folder, with one published part."""
    Path("results/data").mkdir(parents=True)
    shutil.copy(PUBLISHED / f"data/{WORST}.json", "results/data")
    return Path("results")


def test_a_part_made_again_is_the_published_one(cli, folder):
    result = cli("results", "--part", EXACT_PART, "--json")
    assert (result.status, result.json["parts"]) == (0, [EXACT_PART])
    name = f"data/{EXACT_PART}.json"
    assert (folder / name).read_text() == (PUBLISHED / name).read_text()
    text = (folder / "README.md").read_text(encoding="utf-8")
    assert "The worst deal of 8 cards" in text
    assert f"(plots/{EXACT_PART}.en.svg)" in text
    picture = ElementTree.parse(folder / f"plots/{EXACT_PART}.ru.svg").getroot()
    assert "Конов в партии" in "".join(picture.itertext())


@pytest.mark.parametrize("language", PAGE_NAMES)
def test_the_published_page_is_what_the_published_data_give(language):
    """If only the wording changed, run `podarki results --page-only`."""
    parts = commands.stored_parts(PUBLISHED)
    assert [(part.name, part.seed) for part in parts] == [(name, 1) for name in PARTS]
    text, plots = page(parts, language)
    assert text == (PUBLISHED / PAGE_NAMES[language]).read_text(encoding="utf-8")
    assert {PUBLISHED / path for path in plots} == set(PUBLISHED.glob(f"plots/*.{language}.svg"))


def shapes(part):
    """A ladder's crosstable has a key for each opponent."""
    return {tuple(key for key in row if not key.startswith("against ")) for row in part.rows}


@pytest.mark.parametrize("name", [name for name in PARTS if name != "claims"])
def test_a_tiny_sample_has_the_published_shape(name, monkeypatch):
    monkeypatch.setattr(khrest, "distinct_deals", lambda size: islice(distinct_deals(size), 6))
    monkeypatch.setattr(khrest, "_LENGTH_SAMPLES", dict(islice(khrest._LENGTH_SAMPLES.items(), 5)))
    monkeypatch.setattr(khrest, "_SHUFFLES", [("riffle", 7), ("overhand", 8)])
    part = Part.from_text(name, measure(name, Lab(scale=0.002)).as_text())
    (published,) = commands.stored_parts(PUBLISHED, [name])
    assert shapes(part) == shapes(published)
    assert "nan" not in page([part], "en")[0].split()


@pytest.mark.parametrize("aces", ["strict", "wild"])
def test_the_published_worst_deal_takes_that_many_moves(aces):
    rows = [row for row in commands.stored_parts(PUBLISHED, [WORST])[0].rows if row["aces"] == aces]
    assert sum(row["deals"] for row in rows) == 40_320
    answer = solve(
        Position.of([card_named(name) for name in rows[-1]["deal"]], rules=Rules(aces)),
        optimal=True,
    )
    assert (answer.length, answer.optimal) == (rows[-1]["moves"], True)


def test_unbounded_estimates_survive_the_data_file():
    endless = float("inf")
    row = {"open": Estimate(1 / 3, (0.25, endless)), "sweep": Estimate(endless, (9, endless))}
    assert Part.from_text("x", Part("x", 1, [row]).as_text()).rows == [
        {"open": Estimate(0.333333, (0.25, endless)), "sweep": None}
    ]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda text: text.replace('"moves": 8', '"moves": 9'), "damaged or edited"),
        (lambda text: text[:100], "damaged or edited"),
        (lambda text: "", "damaged or edited"),
        (lambda text: "[1]", "damaged or edited"),
        (lambda text: "[" * 100_000, "damaged or edited"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "not in format 1"),
    ],
)
def test_spoilt_data_are_refused_before_any_work(cli, folder, spoil, said):
    path = folder / f"data/{WORST}.json"
    path.write_text(spoil(path.read_text()))
    result = cli("results", "--part", EXACT_PART)
    assert result.status == 2
    assert said in result.err
    assert f"--part {WORST}" in result.err
    assert list(folder.rglob("*.*")) == [path]


def test_data_saved_by_windows_are_read(cli, folder):
    path = folder / f"data/{WORST}.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert cli("results", "--page-only").status == 0


def test_somebody_elses_readme_is_kept(cli):
    Path("README.md").write_text("Mine")
    result = cli("results", "-o", ".")
    assert (result.status, Path("README.md").read_text()) == (2, "Mine")
    assert "not a page of results" in result.err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--page-only"], "no data"),
        (["--page-only", "--part", "claims"], "not both"),
        (["--part", "poker"], "khrest-lengths"),
        (["-o", "file/under"], "Cannot write"),
    ],
)
def test_bad_requests(cli, arguments, said):
    Path("file").touch()
    result = cli("results", *arguments)
    assert result.status == 2
    assert said in result.err


def test_an_interruption_keeps_the_finished_parts(cli, monkeypatch):
    def measure_one(name, lab):
        if name != WORST:
            raise KeyboardInterrupt
        return commands.stored_parts(PUBLISHED, [name])[0]

    monkeypatch.setattr(commands, "measure", measure_one)
    assert cli("results", "--part", "chess-white", "--part", WORST).status == 130
    assert [part.name for part in commands.stored_parts(Path("results"))] == [WORST]


def test_a_ladder_from_before_the_crosstables_is_read():
    score = Estimate(0.7, (0.6, 0.8))
    rung = {"player": "pips", "opponent": "random", "score": score, "elo": score, "games": 9}
    part = Part.from_text("khrendiki-ladder", Part("khrendiki-ladder", 1, [rung]).as_text())
    assert "| 70.0% (60.0%–80.0%) | 9 |" in page([part], "en")[0]


@pytest.mark.parametrize("name", ["khrendiki-rules", "chess-rules"])
def test_the_released_figures_of_house_rules_are_all_shown(name):
    text = (Path(__file__).parents[2] / f"released/results/{name}.json").read_text()
    part = Part.from_text(name, text)
    shown = page([part], "en")[0]
    assert len(re.findall(r"\d%? \(.+?\) \|", shown)) == text.count('"estimate"')


def test_the_released_worths_keep_their_own_method():
    def shown(path):
        return page([Part.from_text("chess-worth", path.read_text())], "en")[0]

    assert "at odds" in shown(Path(__file__).parents[2] / "released/results/chess-worth.json")
    assert "logistic regression" in shown(PUBLISHED / "data/chess-worth.json")
