"""The commands of `podarki chess`."""
