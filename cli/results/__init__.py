"""`podarki results` and `podarki claims`."""
