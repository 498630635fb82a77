"""A user's own functions: finding them, telling versions of them apart, and calling them."""
