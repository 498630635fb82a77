"""The compiled inner loops. They know arrays, and nothing of games or genomes.

A kernel cannot allocate, so its caller brings working space, in a tuple such as `Scratch`. Many
loops run along the guesses or the agents without a branch, so that they compile to SIMD code, and
there booleans serve as 0 and 1. An index is cast to an unsigned type where that saves Numba's
test for a negative one.
"""
