"""The rules of a deal and of a match, as kernels."""
