"""The questions that a bot may ask of The Supreme Commander, and the picture of a position."""
