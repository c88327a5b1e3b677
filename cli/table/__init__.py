"""What all tables share: their logic, their saved games, and the terminal's loop."""
