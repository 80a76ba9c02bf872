"""The Supreme Commander for a person at a page."""
