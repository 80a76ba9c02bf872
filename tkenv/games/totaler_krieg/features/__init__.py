"""What a learner sees: a row of features for each legal action, features of the whole game, and board planes."""
