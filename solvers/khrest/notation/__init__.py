"""Khrest as text: deals, positions, moves and lists of deals."""
