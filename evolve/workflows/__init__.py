"""What the public API and the front ends call: run, resume, study, compare, report."""
