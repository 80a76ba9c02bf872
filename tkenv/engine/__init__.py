"""The kit from which a game's rules are built, and what runs them. It knows no game."""
