"""The Evolution Lab: a local web page over the engine, the run store and `play`."""
