"""Khrendiki behind the interface that the games share, and deals with players of one's own."""
