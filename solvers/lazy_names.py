"""Names of a package that are imported when first used, so that numba loads only for a search."""

import importlib
import sys
from collections.abc import Callable, Mapping


def lazy_names(
    package: str, names_by_module: Mapping[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`. A module's names are separated by spaces."""
    homes = {name: module for module, names in names_by_module.items() for name in names.split()}
    loaded = vars(sys.modules[package])

    def get(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        loaded[name] = getattr(importlib.import_module(homes[name], package), name)
        return loaded[name]

    return get, lambda: sorted({*loaded, *homes})
