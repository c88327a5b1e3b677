"""Khrest, the patience. The library is the names of `__init__.pyi`, not the modules behind them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
