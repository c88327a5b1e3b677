"""The tools of compiled code. Only this package uses numba and llvmlite directly."""
