"""The tables at which Khrest is played."""
