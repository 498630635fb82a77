"""What a genome is: how it is drawn, varied and stored."""
