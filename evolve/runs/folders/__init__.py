"""The folders of runs and studies."""
