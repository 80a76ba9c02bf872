"""The server's half of `tk edit`."""
