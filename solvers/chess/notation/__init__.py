"""Stochastic chess as text: FEN, SAN, PGN, dice and banks."""
