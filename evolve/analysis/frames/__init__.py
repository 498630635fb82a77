"""Stored runs and studies, read as pandas frames."""
