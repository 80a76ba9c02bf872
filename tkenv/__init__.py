"""Rules and environments for grand-strategy hex wargames."""
