"""Figures of runs, studies and scores."""
