"""A module for each family: its options, its columns and its genes."""
