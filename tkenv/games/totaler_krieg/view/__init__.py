"""What a faction may ask about a position. Each module adds its questions to those of the one before."""
