"""Tables, statistics, figures and reports."""
