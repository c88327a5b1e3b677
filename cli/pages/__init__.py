"""The frame of the replay pages."""
