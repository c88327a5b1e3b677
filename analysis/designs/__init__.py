"""Experiments that are made of other experiments: tournaments and sweeps."""
