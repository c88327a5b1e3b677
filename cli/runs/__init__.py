"""`podarki runs`, and what every game's `batch` shares."""
