"""What a learner or a script sees. Nothing here reads a counter that its side may not examine."""
