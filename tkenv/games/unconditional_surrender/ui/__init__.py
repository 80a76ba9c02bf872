"""The game on the page."""
