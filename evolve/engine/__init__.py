"""The walk that plays every solver's games, and the graph of positions that it plays them on.

Many loops here run along the guesses or the agents without a branch, so that they compile to SIMD
code, and there booleans serve as 0 and 1. An index is cast to an unsigned type where that saves
Numba's test for a negative one.
"""
