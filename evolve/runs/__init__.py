"""Experiment files, the run store, studies and their executors."""
