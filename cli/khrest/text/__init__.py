"""The words, drawings and pages of Khrest."""
