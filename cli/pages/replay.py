"""Replay pages: one self-contained file that steps through a game.

The frame (`templates/replay.html`) has the buttons, keys, slider, autoplay and caption. A game
extends it in `cli/<game>/templates/replay.html`:

    {% extends "pages/templates/replay.html" %}
    {% block style %} .pile { ... } {% endblock %}
    {% block table %} <div id="pile">{{ _("Stock") }}</div> {% endblock %}
    {% block script %}
    function draw(step) {               // 0 is the start; `data` is what Python gave
      document.getElementById("pile").replaceChildren(cardElement(data.cards[step]));
    }
    {% endblock %}

and writes it with `write_replay(path, "khrest", title=..., captions=[...], data={...})`.
`cardElement("QS")` makes a card as wide as the CSS variable `--card`; `"?"` is a card's back and
`"X1"` a joker. `goTo(step)` jumps, say from a click on a curve. The block `below` follows the
controls. Put users' text into the page by `textContent` or `{{ }}`, never by `innerHTML`.
`<body data-step>` holds the step shown.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from podarki.cli.files import write_file
from podarki.cli.formats import rank_labels
from podarki.cli.language import _, current_language, ngettext, pgettext

if TYPE_CHECKING:
    from jinja2 import Environment


def page_environment() -> "Environment":
    """Templates by their path under `cli/`, escaped, with `_`, `ngettext` and `language`."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        _=_, ngettext=ngettext, pgettext=pgettext, language=current_language()
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def write_replay(
    path: Path,
    game: str,
    *,
    title: str,
    captions: Sequence[str],
    data: Any,
    subtitle: str = "",
    **context: Any,
) -> None:
    """Write a game's page. There is one caption for each step, the start included."""
    template = page_environment().get_template(f"{game}/templates/replay.html")
    page = template.render(
        title=title,
        subtitle=subtitle,
        captions=list(captions),
        data=data,
        rank_labels=rank_labels(),
        **context,
    )
    write_file(path, page)
