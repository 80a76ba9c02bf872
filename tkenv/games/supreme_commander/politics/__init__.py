"""Wars, surrenders and collapses, in plain Python."""
