"""PPO self-play on Ray (`trainer.train`), matches between agents (`arena.play`) and the engine benchmark."""
