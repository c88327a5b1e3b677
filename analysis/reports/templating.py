"""The templates of pages and pictures. Whatever is put into one stays text."""

from importlib import resources
from typing import Any

import jinja2


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    source = resources.files("podarki.analysis.reports") / "templates" / template
    return environment.from_string(source.read_text(encoding="utf-8")).render(values)
