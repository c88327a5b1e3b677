"""One HTML page of tables and plots, which loads nothing else."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

import jinja2

from podarki.analysis.exhibits import Exhibit, Plot, Table
from podarki.analysis.plots import plot_svg


@dataclass(frozen=True)
class Report:
    """Every field is plain text, already translated."""

    language: str
    title: str
    subtitle: str
    exhibits: Sequence[Exhibit]
    command_title: str = ""
    command: str = ""


def _picture_address(plot: Plot) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(plot_svg(plot)).decode()}"


def report_html(report: Report) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["picture_address"] = _picture_address
    environment.tests["table"] = lambda exhibit: isinstance(exhibit, Table)
    source = resources.files("podarki.analysis") / "templates" / "report.html"
    return environment.from_string(source.read_text(encoding="utf-8")).render(report=report)
