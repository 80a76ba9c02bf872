"""What a page needs from a game."""
