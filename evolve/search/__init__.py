"""Objectives and search algorithms over DEAP: a state in, the next state out, and no I/O."""
