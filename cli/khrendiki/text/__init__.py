"""The words, drawings and pages of Khrendiki."""
