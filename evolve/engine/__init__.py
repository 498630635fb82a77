"""Compiled kernels and the tree walk: solvers, candidates and targets in, costs out."""
