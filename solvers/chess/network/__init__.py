"""The evaluation: its networks, their inputs and their training."""
