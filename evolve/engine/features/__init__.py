"""What policies measure of a guess: the built-in features, and the user's own."""
