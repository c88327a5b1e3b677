"""The browser's renderer: a document as the JSON that `documents.js` draws, and templates."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from podarki.cli.document import Block, Board, Chances, Moment, Plot, Table, in_order
from podarki.cli.language import _, current_language, ngettext, pgettext

TEMPLATE_ROOT = Path(__file__).parents[1]


def page_blocks(document: Iterable[Block]) -> list[dict[str, Any]]:
    """Each block's fields, with its class as `kind`. Plots are for reports alone."""
    return [
        {"kind": type(block).__name__, **_fields(block)}
        for block in in_order(document)
        if not isinstance(block, Plot) and not (isinstance(block, Table) and not block.rows)
    ]


def _fields(block: Block) -> dict[str, Any]:
    match block:
        case Table():
            return {**asdict(block), "figures": list(block.flush_right)}
        case Board(drawing, state, caption=caption):
            return {"drawing": drawing, "state": state, "caption": caption}
        case Chances(steps=steps):
            return {**vars(block), "steps": [[round(one, 3) for one in step] for step in steps]}
        case Moment(document=document):
            return {**vars(block), "document": page_blocks(document)}
    return asdict(block)


def filled_template(path: str, /, **context: Any) -> str:
    """By its path under `cli/`, escaped, with `_`, `ngettext`, `pgettext` and `language`."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATE_ROOT),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        _=_, ngettext=ngettext, pgettext=pgettext, language=current_language()
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template(path).render(context)
