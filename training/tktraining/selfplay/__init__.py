"""Playing the games that a run learns from."""
