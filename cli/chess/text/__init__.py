"""The words, drawings and pages of stochastic chess."""
