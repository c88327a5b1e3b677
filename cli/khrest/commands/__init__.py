"""The commands of `podarki khrest`."""
