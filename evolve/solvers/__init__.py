"""Genome families, baselines, genome files, and finding a solver by name."""
