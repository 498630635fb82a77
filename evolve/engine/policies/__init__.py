"""Ways of choosing a guess, each for a whole team of agents at once."""
