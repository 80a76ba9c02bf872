"""Munich War for a person at a page."""
