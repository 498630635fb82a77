"""run.sqlite, which is both a run's log and its checkpoint. docs/formats.md has the layout."""
