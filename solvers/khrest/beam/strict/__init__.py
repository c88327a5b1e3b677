"""The beam for strict aces, where every pile is in order."""
