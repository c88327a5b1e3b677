"""The one interactive loop, and its saved games."""
