"""The searches that prove: a loss, or that no solution is shorter."""
