"""Stochastic chess: the rules of both versions, notation, the engine, and games between players."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
