"""Ways of playing: the families that evolve, the baselines, and strategies from outside."""
