"""One blind turn: planning candidates, proving them safe, and choosing among them."""
