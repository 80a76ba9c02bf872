"""Tools that build the data packs."""
