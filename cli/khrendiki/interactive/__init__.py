"""The tables at which Khrendiki is played."""
