"""Builds the map of Europe from public geography and the corrections in this folder (see docs/map.md)."""
