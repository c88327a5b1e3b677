"""The tables at which stochastic chess is played."""
