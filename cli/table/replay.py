"""Replay pages: one self-contained file that steps through a game.

The frame (`templates/replay.html`) has the buttons, keys, slider, autoplay and caption. A game
extends it in `cli/<game>/templates/replay.html`:

    {% extends "table/templates/replay.html" %}
    {% block style %} .pile { ... } {% endblock %}
    {% block table %} <div id="pile">{{ _("Stock") }}</div> {% endblock %}
    {% block script %}
    function draw(step) {               // 0 is the start; `data` is what Python gave
      document.getElementById("pile").replaceChildren(cardElement(data.cards[step]));
    }
    {% endblock %}

`cardElement("QS")` makes a card as wide as the CSS variable `--card`; `"?"` is a card's back and
`"X1"` a joker. `goTo(step)` jumps, say from a click on a curve. The block `below` follows the
controls. Put users' text into the page by `textContent` or `{{ }}`, never by `innerHTML`.
`<body data-step>` holds the step shown.
"""

from collections.abc import Sequence
from typing import Any

from podarki.cli.document import CutShort
from podarki.cli.formats import rank_labels
from podarki.cli.language import reader_has_browser
from podarki.cli.render.page import filled_template


def replay_page(
    game: str,
    *,
    title: str,
    captions: Sequence[str],
    data: Any,
    subtitle: str = "",
    cut_short: CutShort | None = None,
    **context: Any,
) -> str:
    """A game's page, as HTML. There is one caption for each step, the start included."""
    return filled_template(
        f"{game}/templates/replay.html",
        title=title,
        subtitle=subtitle,
        cut_short=cut_short,
        captions=list(captions),
        data=data,
        rank_labels=rank_labels(),
        served=reader_has_browser(),
        **context,
    )
