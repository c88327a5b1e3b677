from podarki.solvers.kernels.cache import cache_root

__all__ = ["cache_root"]
