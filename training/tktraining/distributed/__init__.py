"""A run's workers, and what travels between them."""
