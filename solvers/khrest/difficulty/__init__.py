"""How hard a deal is, among the deals of its deck and rules."""
