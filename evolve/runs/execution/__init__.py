"""Carrying runs out: in this process, in local workers, or on a cluster."""
