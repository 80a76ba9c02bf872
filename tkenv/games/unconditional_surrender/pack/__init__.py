"""The schemas of the game's files, and how a scenario is built from them."""
