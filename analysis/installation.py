"""What is installed: the product's version, and its extras."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata

from podarki.solvers.records import PodarkiError


@cache
def product_version() -> str:
    return metadata.version("podarki")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the import of something that only this extra installs."""
    try:
        yield
    except ImportError as error:
        raise PodarkiError("extra-missing", extra=extra) from error
