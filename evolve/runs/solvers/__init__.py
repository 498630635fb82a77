"""Genome files, finding a solver by its name or its run, and playing it."""
