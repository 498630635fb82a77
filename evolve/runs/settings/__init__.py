"""Experiments and studies as their files describe them."""
