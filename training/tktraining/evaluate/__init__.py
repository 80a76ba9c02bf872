"""Measuring a network while it trains."""
