"""Games as programs use them: one, many, saved, and played by agents."""
