from podarki.solvers.kernels.cache import read_entry, write_entry

__all__ = ["read_entry", "write_entry"]
