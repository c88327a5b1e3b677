"""Exact verdicts for strict aces, from sets of positions held as decision diagrams."""
