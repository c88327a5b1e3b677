"""What released versions gave their users, kept as data that every later version is held to."""
