"""Chess behind the interface that the games share, and games with players of one's own."""
