"""One HTML page of tables and plots, which loads nothing else."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any

import jinja2

from podarki.cli.document import Block, Plot
from podarki.cli.render.plots import plot_svg


@dataclass(frozen=True)
class Report:
    """Every field is plain text, already translated."""

    language: str
    title: str
    subtitle: str
    exhibits: Sequence[Block]
    command_title: str = ""
    command: str = ""


def _picture_address(plot: Plot) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(plot_svg(plot)).decode()}"


def report_html(report: Report) -> str:
    return render("report.html", report=report, picture_address=_picture_address)


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    source = resources.files("podarki.cli.render") / "templates" / template
    return environment.from_string(source.read_text(encoding="utf-8")).render(values)
