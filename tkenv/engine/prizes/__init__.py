"""Parts for the features of a game in which two sides fight over at most 64 hexes that are worth points."""
