"""Self-play training and tournaments."""
