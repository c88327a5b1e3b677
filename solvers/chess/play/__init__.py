"""How the computer players act, in whole games and at a live table."""
