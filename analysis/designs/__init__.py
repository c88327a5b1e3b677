"""Experiments that are made of other experiments: tournaments, sweeps and balances."""
