"""Builds the map of Europe from public geography and the corrections here (see docs/totaler-krieg.md)."""
