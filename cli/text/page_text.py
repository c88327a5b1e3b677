"""Text that is bound for a browser, and not for the terminal.

    with writing_for_page("ru") as page:
        say_hint(advice)                 # nothing is printed
    page.blocks                          # [{"text": ..., "style": ...}, {"rows": ...}]

It holds for the thread that entered it, so each request has its own language.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any


@dataclass
class PageText:
    language: str
    blocks: list[dict[str, Any]] = field(default_factory=list)


current_page: ContextVar[PageText | None] = ContextVar("current_page", default=None)


@contextmanager
def writing_for_page(language: str) -> Iterator[PageText]:
    page = PageText(language)
    token = current_page.set(page)
    try:
        yield page
    finally:
        current_page.reset(token)
