"""Experiments, runs and studies, their store, their workers and their champions."""
