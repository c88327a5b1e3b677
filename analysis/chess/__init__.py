"""The experiments, claims and results of stochastic chess."""

EXPERIMENTS = ["experiments", "odds"]
