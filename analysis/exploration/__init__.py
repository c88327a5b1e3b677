"""Questions to stored runs: their notable games, one game again, and how two runs differ."""
