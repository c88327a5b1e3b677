"""The `podarki` command and all text for people. Not a library: import nothing from here."""
