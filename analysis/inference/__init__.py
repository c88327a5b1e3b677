"""Tests of hypotheses about players."""
