"""Ranking, sampling and estimates, with NumPy alone."""
