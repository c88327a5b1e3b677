"""The experiments, claims and results of Khrest."""

EXPERIMENTS = ["experiments"]
