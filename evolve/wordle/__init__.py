"""The game itself: words, feedback, hard mode, targets and hosts."""
