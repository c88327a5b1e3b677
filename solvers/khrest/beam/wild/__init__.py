"""The beam for wild aces, where a pile may be in any order."""
