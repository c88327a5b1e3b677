"""Beam search on a learned score. It finds short solutions, and proves nothing when it fails."""
