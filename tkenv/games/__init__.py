"""A package for each game. `tkenv.catalogue.games` lists them."""
