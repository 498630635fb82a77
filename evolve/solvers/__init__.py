"""Baselines, genome files, strategies from outside, and finding a solver by name."""
