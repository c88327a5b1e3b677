"""Khrest with the stock face down."""
