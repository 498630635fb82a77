"""Genomes that are a formula for the cost of a bucket, bred by genetic programming."""
