"""Turning an experiment into a search that is ready to run."""
