"""A user's own functions: importing them, keeping copies of them, and calling them."""
