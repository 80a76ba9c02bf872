"""What a learner or a script sees."""
