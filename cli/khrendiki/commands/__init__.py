"""The commands of `podarki khrendiki`."""
