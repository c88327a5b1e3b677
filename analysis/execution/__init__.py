"""Who plays a run's games, and when it is over."""
