"""The list of games, and finding and loading their scenarios."""
