"""From decisions that were played to new weights."""
