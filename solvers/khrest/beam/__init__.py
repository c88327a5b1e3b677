"""Beam search for short solutions, and its learned score."""
