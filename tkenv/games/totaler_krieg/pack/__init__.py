"""The files that describe a map, counters and a scenario, and their translation into the engine's records."""
