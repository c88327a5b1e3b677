"""Khrendiki-Mumuliki. The names below are the library; the modules behind them are not."""
