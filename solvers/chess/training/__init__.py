"""Fitting the networks to self-play, for `podarki chess train`."""
