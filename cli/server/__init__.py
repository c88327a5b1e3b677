"""`podarki serve`: the tables in a browser."""
