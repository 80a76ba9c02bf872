"""Totaler Krieg! for a person at a page: what to draw, what a click means, and why it may not."""
