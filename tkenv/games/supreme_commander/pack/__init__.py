"""The schemas of the data, and its translation into records."""
