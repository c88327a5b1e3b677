"""One HTML page of tables and plots, which loads nothing else."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

from podarki.analysis.reports.templating import render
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
