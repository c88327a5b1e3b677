"""Blind Khrest behind the interface that the games share, and players of one's own."""
