"""The compiled inner loops. They know arrays, and nothing of games or genomes."""
