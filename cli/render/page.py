"""The browser's renderer: a document as the JSON that `documents.js` turns into elements."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from podarki.cli.document import Block, Board, Chances, Moment, Plot, Table, in_order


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
