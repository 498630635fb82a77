"""Solvers side by side: on one game, on a suite, position by position, and on real days."""
