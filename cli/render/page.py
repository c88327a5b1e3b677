"""The browser's renderer: a document as the JSON that `blocks` in `dom.js` turns into elements."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from podarki.cli.document import Block, Board, Plot, Table, in_order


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
        case Board(drawing, state):
            return {"drawing": drawing, "state": state}
    return asdict(block)
