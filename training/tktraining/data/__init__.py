"""Recorded games: `tk record` writes them, and `tk train` clones from them."""
