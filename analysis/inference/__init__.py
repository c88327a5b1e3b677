"""Statistics for comparing players: duplicate groups, ratings, sequential and paired tests."""
