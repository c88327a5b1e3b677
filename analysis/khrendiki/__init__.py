"""The experiments, claims and results of Khrendiki."""

EXPERIMENTS = ["experiments"]
